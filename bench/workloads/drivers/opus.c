/* Opus: encodes and decodes music, which CELT takes, and speech, which SILK takes. */
#include "workload.h"
#include <opus.h>

static void round_trip(const char *input, int rate, int channels, int application, int bit_rate,
                       int packets) {
  const int16_t *samples = read_input(input, NULL);
  int error, length = rate / 50;
  OpusEncoder *encoder = opus_encoder_create(rate, channels, application, &error);
  OpusDecoder *decoder = opus_decoder_create(rate, channels, &error);
  REQUIRE(encoder && decoder);
  opus_encoder_ctl(encoder, OPUS_SET_BITRATE(bit_rate));
  for (int i = 0; i < packets; i++, samples += length * channels) {
    unsigned char packet[1500];
    int16_t decoded[2 * MUSIC_RATE / 50];
    int size = opus_encode(encoder, samples, length, packet, sizeof packet);
    REQUIRE(size > 0 && opus_decode(decoder, packet, size, decoded, length, 0) == length);
    add_to_checksum(packet, size);
    add_to_checksum(decoded, sizeof *decoded * length * channels);
  }
}

void workload(void) {
  round_trip("music.pcm", MUSIC_RATE, 2, OPUS_APPLICATION_AUDIO, 96000, 300);
  round_trip("speech.pcm", SPEECH_RATE, 1, OPUS_APPLICATION_VOIP, 20000, 250);
}
