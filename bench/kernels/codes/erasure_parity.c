/* Storage: three parity stripes over GF(256), multiplying by constants bit by bit.
 * Unroll-sensitive. */
#include "kernel.h"

enum { DATA = 6, PARITY = 3 };
static const uint8_t generator[PARITY][DATA] = {
    {1, 1, 1, 1, 1, 1}, {1, 2, 4, 8, 16, 32}, {1, 4, 16, 64, 29, 116}};

static uint8_t gf_multiply(uint8_t x, uint8_t factor) {
  uint8_t product = 0;
  for (; factor; factor >>= 1) {
    if (factor & 1)
      product ^= x;
    x = (uint8_t)(x << 1) ^ (x & 0x80 ? 0x1d : 0);
  }
  return product;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint8_t *data = bytes;
  uint8_t *parity = out;
  int stripe = 16 * n;
  for (int i = 0; i < stripe; i++)
    for (int p = 0; p < PARITY; p++) {
      uint8_t sum = 0;
      for (int d = 0; d < DATA; d++)
        sum ^= gf_multiply(data[d * stripe + i], generator[p][d]);
      parity[p * stripe + i] = sum;
    }
}
