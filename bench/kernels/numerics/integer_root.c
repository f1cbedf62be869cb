/* Firmware: a square root, one result bit per step.
 * Unroll-sensitive. */
#include "kernel.h"

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  for (int t = 0; t < 8 * n; t++) {
    uint64_t rest = ((const uint64_t *)bytes)[t], root = 0;
    for (uint64_t bit = 1ull << 62; bit; bit >>= 2)
      if (rest >= root + bit)
        rest -= root + bit, root = (root >> 1) + bit;
      else
        root >>= 1;
    ((uint32_t *)out)[t] = root;
  }
}
