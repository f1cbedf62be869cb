/* Cryptography: a schoolbook product of ten limbs, folded by a constant.
 * Unroll-sensitive. */
#include "kernel.h"

void multiply(int64_t *restrict h, const int32_t *f, const int32_t *g) {
  int64_t wide[19] = {0};
  for (int i = 0; i < 10; i++)
    for (int j = 0; j < 10; j++)
      wide[i + j] += (int64_t)(f[i] >> 8) * (g[j] >> 8) * (i & j & 1 ? 2 : 1);
  for (int i = 0; i < 9; i++)
    wide[i] += 19 * wide[i + 10];
  for (int i = 0; i < 10; i++) {
    int bits = i & 1 ? 25 : 26;
    int64_t carry = wide[i] >> bits;
    h[i] = wide[i] & ((1 << bits) - 1);
    if (i < 9) wide[i + 1] += carry;
    else h[0] += 19 * carry;
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const int32_t *limbs = bytes;
  for (int i = 0; i < n; i++)
    multiply((int64_t *)out + 10 * i, limbs + 20 * i, limbs + 20 * i + 10);
}
