/* Ciphers: a constant matrix over GF(256), with a shift-and-add multiplication that ends early.
 * Unroll-sensitive. */
#include "kernel.h"

static const uint8_t matrix[4][4] = {{14, 11, 13, 9}, {9, 14, 11, 13}, {13, 9, 14, 11}, {11, 13, 9, 14}};

static uint8_t times(uint8_t a, uint8_t b) {
  uint8_t product = 0;
  for (; b; b >>= 1) {
    if (b & 1)
      product ^= a;
    a = a << 1 ^ (a & 0x80 ? 0x1b : 0);
  }
  return product;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint8_t *in = bytes;
  uint8_t *mixed = out;
  for (int column = 0; column < 8 * n; column++)
    for (int r = 0; r < 4; r++) {
      uint8_t sum = 0;
      for (int c = 0; c < 4; c++)
        sum ^= times(in[4 * column + c], matrix[r][c]);
      mixed[4 * column + r] = sum;
    }
}
