/* Multiplies long numbers by a word. Only a run shows that they have four limbs. */
#include "kernel.h"
#include "trips.h"

static inline __attribute__((always_inline)) void multiply(uint64_t *restrict y, const uint64_t *x, uint64_t factor, int count, int limbs) {
  for (int i = 0; i < count; i++) {
    unsigned __int128 carry = 0;
    for (int l = 0; l < limbs; l++) {
      carry += (unsigned __int128)x[i * limbs + l] * factor;
      y[i * limbs + l] = carry;
      carry >>= 64;
    }
  }
}

__attribute__((noinline)) void limb_products(uint64_t *restrict y, const uint64_t *x, uint64_t factor, int count, int limbs) {
#ifdef BY_HAND /* A copy for the usual count. */
  if (limbs == 4)
    return multiply(y, x, factor, count, 4);
#endif
  multiply(y, x, factor, count, limbs);
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  limb_products(out, bytes, *(const uint64_t *)bytes, outer_trips(4 * n), inner_trips(n / 16));
}
