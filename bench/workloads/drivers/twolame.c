/* TwoLAME: encodes music as MPEG audio layer II. */
#include "workload.h"
#include <stdio.h>
#include <twolame.h>

void workload(void) {
  const int16_t *samples = read_input("music.pcm", NULL);
  twolame_options *options = twolame_init();
  twolame_set_num_channels(options, 2);
  twolame_set_in_samplerate(options, MUSIC_RATE);
  twolame_set_bitrate(options, 192);
  twolame_set_verbosity(options, 0);
  REQUIRE(twolame_init_params(options) == 0);
  for (int i = 0; i < 1000; i++, samples += 2 * TWOLAME_SAMPLES_PER_FRAME) {
    unsigned char frame[4096];
    int size = twolame_encode_buffer_interleaved(options, samples, TWOLAME_SAMPLES_PER_FRAME, frame,
                                                 sizeof frame);
    REQUIRE(size >= 0);
    add_to_checksum(frame, size);
  }
}
