/* OpenCORE AMR-NB: encodes and decodes speech, at a low, a middle and the highest rate. */
#include "workload.h"
#include <interf_dec.h>
#include <interf_enc.h>

void workload(void) {
  enum { LENGTH = 160, FRAMES_PER_MODE = 450 };
  const enum Mode modes[] = {MR515, MR795, MR122};
  const int16_t *samples = read_input("telephone.pcm", NULL);
  void *encoder = Encoder_Interface_init(0), *decoder = Decoder_Interface_init();
  for (int i = 0; i < 3 * FRAMES_PER_MODE; i++, samples += LENGTH) {
    unsigned char frame[64];
    int16_t decoded[LENGTH];
    int size = Encoder_Interface_Encode(encoder, modes[i / FRAMES_PER_MODE], samples, frame, 0);
    REQUIRE(size > 0);
    Decoder_Interface_Decode(decoder, frame, decoded, 0);
    add_to_checksum(frame, size);
    add_to_checksum(decoded, sizeof decoded);
  }
}
