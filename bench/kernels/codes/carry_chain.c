/* Big numbers: 96 limbs times one word, limited by the carry.
 * Unrolling should lose or gain nothing. */
#include "kernel.h"

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint32_t *limbs = bytes;
  uint32_t *product = out;
  for (int t = 0; t < n; t++, product += 97) {
    uint64_t carry = 0;
    for (int i = 0; i < 96; i++) {
      carry += (uint64_t)limbs[t + i] * limbs[2000 + t];
      product[i] = carry, carry >>= 32;
    }
    product[96] = carry;
  }
}
