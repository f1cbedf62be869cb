/* Arbitrary precision: squares 12-limb numbers by columns, whose bounds are triangular.
 * Unroll-sensitive. */
#include "kernel.h"

enum { LIMBS = 12, BITS = 26, MASK = (1 << BITS) - 1 };

void square(uint32_t *result, const uint32_t *a) {
  uint64_t carry = 0;
  for (int column = 0; column < 2 * LIMBS - 1; column++) {
    for (int i = column < LIMBS ? 0 : column - LIMBS + 1; 2 * i <= column; i++) {
      uint64_t product = (uint64_t)(a[i] & MASK) * (a[column - i] & MASK);
      carry += 2 * i == column ? product : 2 * product;
    }
    result[column] = carry & MASK;
    carry >>= BITS;
  }
  result[2 * LIMBS - 1] = carry;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  for (int i = 0; i < 2 * n; i++)
    square((uint32_t *)out + 2 * LIMBS * i, (const uint32_t *)bytes + LIMBS * i);
}
