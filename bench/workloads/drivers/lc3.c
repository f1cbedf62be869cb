/* liblc3: encodes and decodes one channel of music, and speech, in frames of 10 ms. */
#include "workload.h"
#include <lc3.h>

static void round_trip(const char *input, int rate, int channels, int frame_bytes, int frames) {
  enum { MICROSECONDS = 10000 };
  static lc3_encoder_mem_48k_t encoder_memory;
  static lc3_decoder_mem_48k_t decoder_memory;
  const int16_t *samples = read_input(input, NULL);
  lc3_encoder_t encoder = lc3_setup_encoder(MICROSECONDS, rate, 0, &encoder_memory);
  lc3_decoder_t decoder = lc3_setup_decoder(MICROSECONDS, rate, 0, &decoder_memory);
  for (int i = 0, length = rate / 100; i < frames; i++, samples += length * channels) {
    unsigned char frame[LC3_MAX_FRAME_BYTES];
    int16_t decoded[MUSIC_RATE / 100];
    REQUIRE(lc3_encode(encoder, LC3_PCM_FORMAT_S16, samples, channels, frame_bytes, frame) == 0);
    REQUIRE(lc3_decode(decoder, frame, frame_bytes, LC3_PCM_FORMAT_S16, decoded, 1) == 0);
    add_to_checksum(frame, frame_bytes);
    add_to_checksum(decoded, sizeof *decoded * length);
  }
}

void workload(void) {
  round_trip("music.pcm", MUSIC_RATE, 2, 120, 3000);
  round_trip("speech.pcm", SPEECH_RATE, 1, 40, 3000);
}
