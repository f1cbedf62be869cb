/* Autocorrelation: the inner loop's bounds depend on the outer one. */
#include "kernel.h"
#include "trips.h"

__attribute__((noinline)) void correlate(float *result, const float *x, int lags, int length) {
  int lag = 0;
#ifdef BY_HAND /* Sixteen lags share the range common to them, then each finishes alone. */
  for (; lag + 16 <= lags; lag += 16) {
    float sum[16] = {0};
    long i = 0;
    for (; i < length - lag - 15; i++)
#pragma unroll
      for (int l = 0; l < 16; l++)
        sum[l] += x[i] * x[i + lag + l];
    for (int l = 0; l < 16; l++)
      result[lag + l] = sum[l];
    for (int l = 0; l < 16; l++)
      for (long j = i; j < length - lag - l; j++)
        result[lag + l] += x[j] * x[j + lag + l];
  }
#endif
  for (; lag < lags; lag++) {
    float sum = 0;
    for (int i = 0; i < length - lag; i++)
      sum += x[i] * x[i + lag];
    result[lag] = sum;
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  correlate(out, floats, outer_trips(n / 2 + 1), inner_trips(16 * n));
}
