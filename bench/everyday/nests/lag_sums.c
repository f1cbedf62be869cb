/* Linear prediction: sums of floats kept in an output of doubles. Each starts at its own lag. */
#include "kernel.h"
#include "trips.h"

__attribute__((noinline)) void autocorrelate(double *sums, const float *x, uint32_t count,
                                             uint32_t lags) {
  uint32_t lag = 0;
#ifdef BY_HAND /* Each of eight lags starts alone, then they share the range common to them. */
  for (; lag + 8 <= lags && lag + 8 <= count; lag += 8) {
    double sum[8] = {0};
#pragma unroll
    for (size_t l = 0; l < 8; l++)
      for (size_t i = l; i < 8; i++)
        sum[7 - l] += (double)x[lag + i] * x[i - l];
    for (size_t i = lag + 8; i < count; i++)
#pragma unroll
      for (size_t l = 0; l < 8; l++)
        sum[l] += (double)x[i] * x[i - lag - 7 + l];
    for (size_t l = 0; l < 8; l++)
      sums[lag + l] = sum[7 - l];
  }
#endif
  for (; lag < lags; lag++) {
    sums[lag] = 0;
    for (uint32_t i = lag; i < count; i++)
      sums[lag] += (double)x[i] * x[i - lag];
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  autocorrelate(out, floats, inner_trips(18 * n), outer_trips(n / 2 + 1));
}
