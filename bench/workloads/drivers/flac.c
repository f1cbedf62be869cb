/* FLAC: encodes music at the default and the highest level, each verified by decoding it. */
#include "workload.h"
#include <FLAC/stream_encoder.h>

static FLAC__StreamEncoderWriteStatus write_bytes(const FLAC__StreamEncoder *encoder,
                                                  const FLAC__byte bytes[], size_t size,
                                                  uint32_t samples, uint32_t frame, void *context) {
  add_to_checksum(bytes, size);
  return FLAC__STREAM_ENCODER_WRITE_STATUS_OK;
}

static void encode(int level, int seconds) {
  enum { BLOCK = 1000 };
  const int16_t *samples = read_input("music.pcm", NULL);
  FLAC__StreamEncoder *encoder = FLAC__stream_encoder_new();
  FLAC__stream_encoder_set_sample_rate(encoder, MUSIC_RATE);
  FLAC__stream_encoder_set_compression_level(encoder, level);
  FLAC__stream_encoder_set_verify(encoder, true);
  REQUIRE(FLAC__stream_encoder_init_stream(encoder, write_bytes, NULL, NULL, NULL, NULL) ==
          FLAC__STREAM_ENCODER_INIT_STATUS_OK);
  for (int block = 0; block < seconds * MUSIC_RATE / BLOCK; block++) {
    int32_t wide[2 * BLOCK];
    for (int i = 0; i < 2 * BLOCK; i++)
      wide[i] = *samples++;
    REQUIRE(FLAC__stream_encoder_process_interleaved(encoder, wide, BLOCK));
  }
  REQUIRE(FLAC__stream_encoder_finish(encoder));
}

void workload(void) {
  encode(5, 20);
  encode(8, 8);
}
