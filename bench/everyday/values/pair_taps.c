/* A filter that takes its taps two at a time. Only a run shows that it has twelve. */
#include "kernel.h"
#include "trips.h"

static inline __attribute__((always_inline)) void filter(int32_t *restrict y, const int16_t *x, const int16_t *taps, int count, int length) {
  for (int i = 0; i < count; i++) {
    uint32_t sum = 0;
    for (int k = 0; k < length; k += 2)
      sum += (uint32_t)(taps[k] * x[i + k]) + taps[k + 1] * x[i + k + 1];
    y[i] = sum;
  }
}

__attribute__((noinline)) void pair_taps(int32_t *restrict y, const int16_t *x, const int16_t *taps, int count, int length) {
#ifdef BY_HAND /* A copy for the usual count. */
  if (length == 12)
    return filter(y, x, taps, count, 12);
#endif
  filter(y, x, taps, count, length);
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  pair_taps(out, (const int16_t *)bytes + 16, bytes, outer_trips(16 * n), 2 * inner_trips(n / 10));
}
