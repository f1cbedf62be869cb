/* LibTomCrypt's SHA-512, in its rolled form. */
#include "kernel.h"

#define ARGTYPE 3
#define LTC_NO_TEST
#define LTC_NO_ASM
#define LTC_SOURCE
#define LTC_SMALL_CODE
#include <../hashes/sha2/sha512.c>

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  hash_state state;
  sha512_init(&state);
  sha512_process(&state, bytes, 64 * n);
  sha512_done(&state, out);
}
