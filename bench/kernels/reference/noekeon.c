/* LibTomCrypt's Noekeon block cipher. */
#include "kernel.h"

#define ARGTYPE 3
#define LTC_NO_TEST
#define LTC_NO_ASM
#define LTC_SOURCE
#include <../ciphers/noekeon.c>

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  symmetric_key key;
  noekeon_setup(bytes, 16, 0, &key);
  for (int i = 0; i < 64 * n; i += noekeon_desc.block_length)
    noekeon_ecb_encrypt((const unsigned char *)bytes + i, (unsigned char *)out + i, &key);
}
