/* Cryptography: a power with a constant exponent, by squaring over its bits.
 * Unroll-sensitive. */
#include "kernel.h"

static const uint32_t modulus = 2013265921, exponent = 2013265919;
static uint32_t times(uint32_t a, uint32_t b) { return (uint64_t)a * b % modulus; }

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  for (int t = 0; t < 2 * n; t++) {
    uint32_t base = ((const uint32_t *)bytes)[t] >> 2, power = 1;
    for (int bit = 30; bit >= 0; bit--) {
      power = times(power, power);
      if (exponent >> bit & 1)
        power = times(power, base);
    }
    ((uint32_t *)out)[t] = power;
  }
}
