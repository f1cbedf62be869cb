/* Lightweight ciphers: a 4-bit substitution and a bit permutation on a 64-bit state.
 * Unroll-sensitive. */
#include "kernel.h"

static const uint8_t box[16] = {12, 5, 6, 11, 9, 0, 10, 13, 3, 14, 15, 8, 4, 7, 1, 2};

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint64_t *blocks = bytes;
  for (int t = 0; t < n; t++) {
    uint64_t state = blocks[t];
    for (int round = 0; round < n / 8; round++) {
      uint64_t substituted = 0, permuted = 0;
      state ^= blocks[1000 + round];
      for (int i = 0; i < 16; i++)
        substituted |= (uint64_t)box[state >> 4 * i & 15] << 4 * i;
      for (int i = 0; i < 64; i++)
        permuted |= (substituted >> i & 1) << (i == 63 ? 63 : 16 * i % 63);
      state = permuted;
    }
    ((uint64_t *)out)[t] = state;
  }
}
