/* SpanDSP: cancels an echo, changes the tempo of speech, and codes it as G.722 and GSM. */
#include "workload.h"
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <spandsp/telephony.h>

#include <spandsp/echo.h>
#include <spandsp/g722.h>
#include <spandsp/gsm0610.h>
#include <spandsp/time_scale.h>

enum { LENGTH = 160 };

static void cancel_echo(const int16_t *far, int count) {
  echo_can_state_t *state = echo_can_init(128, ECHO_CAN_USE_ADAPTION);
  for (int i = 40; i < count; i++) {
    int16_t clean = echo_can_update(state, far[i], far[i - 40] / 8 - far[i - 23] / 16);
    add_to_checksum(&clean, sizeof clean);
  }
}

static void hurry(int16_t *samples, int frames) {
  time_scale_state_t *state = time_scale_init(NULL, TELEPHONE_RATE, 0.7F);
  for (int i = 0; i < frames; i++, samples += LENGTH) {
    int16_t out[16 * LENGTH];
    add_to_checksum(out, sizeof *out * time_scale(state, out, samples, LENGTH));
  }
}

static void code_g722(const int16_t *samples, int frames) {
  g722_encode_state_t *encoder = g722_encode_init(NULL, 64000, 0);
  g722_decode_state_t *decoder = g722_decode_init(NULL, 64000, 0);
  for (int i = 0; i < frames; i++, samples += LENGTH) {
    uint8_t code[LENGTH];
    int16_t out[LENGTH];
    int size = g722_encode(encoder, code, samples, LENGTH);
    REQUIRE(g722_decode(decoder, out, code, size) == LENGTH);
    add_to_checksum(out, sizeof out);
  }
}

static void code_gsm(const int16_t *samples, int frames) {
  gsm0610_state_t *encoder = gsm0610_init(NULL, GSM0610_PACKING_VOIP);
  gsm0610_state_t *decoder = gsm0610_init(NULL, GSM0610_PACKING_VOIP);
  for (int i = 0; i < frames; i++, samples += LENGTH) {
    uint8_t code[LENGTH];
    int16_t out[LENGTH];
    int size = gsm0610_encode(encoder, code, samples, LENGTH);
    REQUIRE(gsm0610_decode(decoder, out, code, size) == LENGTH);
    add_to_checksum(out, sizeof out);
  }
}

void workload(void) {
  int16_t *telephone = read_input("telephone.pcm", NULL);
  cancel_echo(telephone, 25 * TELEPHONE_RATE);
  hurry(telephone, 1500);
  code_g722(read_input("speech.pcm", NULL), 2000);
  code_gsm(telephone, 1500);
}
