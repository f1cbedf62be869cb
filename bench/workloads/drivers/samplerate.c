/* libsamplerate: converts stereo music and mono speech with its sinc filters. */
#include "workload.h"
#include <samplerate.h>
#include <stdlib.h>

static void convert(const char *input, int channels, int frames, double ratio, int quality) {
  long room = (long)(frames * ratio) + 1;
  float *in = malloc(sizeof *in * frames * channels), *out = malloc(sizeof *out * room * channels);
  REQUIRE(in && out);
  src_short_to_float_array(read_input(input, NULL), in, frames * channels);
  SRC_DATA data = {.data_in = in,
                   .data_out = out,
                   .input_frames = frames,
                   .output_frames = room,
                   .src_ratio = ratio};
  REQUIRE(src_simple(&data, quality, channels) == 0);
  add_to_checksum(out, sizeof *out * data.output_frames_gen * channels);
  free(in);
  free(out);
}

void workload(void) {
  convert("music.pcm", 2, 8 * MUSIC_RATE, 44100.0 / MUSIC_RATE, SRC_SINC_MEDIUM_QUALITY);
  convert("speech.pcm", 1, 15 * SPEECH_RATE, 44100.0 / SPEECH_RATE, SRC_SINC_FASTEST);
}
