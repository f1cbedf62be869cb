/* LibTomCrypt's Whirlpool. */
#include "kernel.h"

#define ARGTYPE 3
#define LTC_NO_TEST
#define LTC_NO_ASM
#define LTC_SOURCE
#include <../hashes/whirl/whirl.c>
#include <../misc/zeromem.c>

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  hash_state state;
  whirlpool_init(&state);
  whirlpool_process(&state, bytes, 64 * n);
  whirlpool_done(&state, out);
}
