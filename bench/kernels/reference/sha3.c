/* LibTomCrypt's SHA3-256. */
#include "kernel.h"

#define ARGTYPE 3
#define LTC_NO_TEST
#define LTC_NO_ASM
#define LTC_SOURCE
#include <../hashes/sha3.c>
#include <../hashes/sha3_test.c>

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  hash_state state;
  sha3_256_init(&state);
  sha3_process(&state, bytes, 64 * n);
  sha3_done(&state, out);
}
