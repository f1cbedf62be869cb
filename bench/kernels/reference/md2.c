/* LibTomCrypt's MD2. */
#include "kernel.h"

#define ARGTYPE 3
#define LTC_NO_TEST
#define LTC_NO_ASM
#define LTC_SOURCE
#include <../hashes/md2.c>
#include <../misc/zeromem.c>

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  hash_state state;
  md2_init(&state);
  md2_process(&state, bytes, 4 * n);
  md2_done(&state, out);
}
