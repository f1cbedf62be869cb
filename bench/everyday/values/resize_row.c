/* Resamples a row, with weights for each output. Only a run shows that there are four. */
#include "kernel.h"
#include "trips.h"

static inline __attribute__((always_inline)) void resample(uint8_t *restrict y, const uint8_t *x, const int16_t *weights, int width, int taps) {
  for (int i = 0; i < width; i++) {
    const uint8_t *start = x + (i * 3 >> 1);
    int sum = 1 << 15;
    for (int k = 0; k < taps; k++)
      sum += start[k] * weights[i * taps + k];
    sum >>= 16;
    y[i] = sum < 0 ? 0 : sum > 255 ? 255 : sum;
  }
}

__attribute__((noinline)) void resize_row(uint8_t *restrict y, const uint8_t *x, const int16_t *weights, int width, int taps) {
#ifdef BY_HAND /* A copy for the usual count. */
  if (taps == 4)
    return resample(y, x, weights, width, 4);
#endif
  resample(y, x, weights, width, taps);
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  resize_row(out, bytes, (const int16_t *)bytes + 2048, outer_trips(16 * n), inner_trips(n / 16));
}
