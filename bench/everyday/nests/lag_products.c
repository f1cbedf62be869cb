/* Pitch analysis: a helper walks two pointers, once for each lag into the past. */
#include "kernel.h"
#include "trips.h"

static inline float dot(const float *a, const float *b, int count) {
  float sum = 0;
  while (count--)
    sum += *a++ * *b++;
  return sum;
}

__attribute__((noinline)) void correlate(float *result, const float *now, const float *past,
                                         int count, int lags) {
#ifdef BY_HAND /* Lanes run from the longest lag to the shortest, so that their loads ascend. */
  for (; lags >= 32; lags -= 32, past -= 32) {
    float sum[32] = {0};
    for (long i = 0; i < count; i++)
#pragma unroll
      for (int l = 0; l < 32; l++)
        sum[l] += now[i] * past[i + l - 31];
    for (int l = 31; l >= 0; l--)
      *result++ = sum[l];
  }
#endif
  for (; lags > 0; lags--)
    *result++ = dot(now, past--, count);
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  correlate(out, floats + 4 * n, floats + 4 * n - 17, inner_trips(2 * n), outer_trips(n + 34));
}
