/* LibTomCrypt's ChaCha20. */
#include "kernel.h"

#define ARGTYPE 3
#define LTC_NO_TEST
#define LTC_NO_ASM
#define LTC_SOURCE
#include <../stream/chacha/chacha_crypt.c>
#include <../stream/chacha/chacha_ivctr64.c>
#include <../stream/chacha/chacha_setup.c>

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  chacha_state state;
  chacha_setup(&state, bytes, 32, 20);
  chacha_ivctr64(&state, bytes, 8, 0);
  chacha_crypt(&state, bytes, 64 * n, out);
}
