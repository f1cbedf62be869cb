/* Speech coding: a fixed-point convolution from rest. One pointer walks up, the other down. */
#include "kernel.h"
#include "trips.h"

static inline int16_t saturate(int32_t x) { return x < -32768 ? -32768 : x > 32767 ? 32767 : x; }

__attribute__((noinline)) void convolve(int16_t *y, const int16_t *x, const int16_t *h,
                                        int length) {
  int i = 0;
#ifdef BY_HAND /* Eight outputs share the inputs common to them, then each finishes alone. */
  for (; i + 8 <= length; i += 8) {
    int32_t sum[8] = {0};
    for (long k = 0; k <= i; k++)
#pragma unroll
      for (long l = 0; l < 8; l++)
        sum[l] += x[k] * h[i - k + l] >> 6;
#pragma unroll
    for (long l = 0; l < 8; l++) {
      for (long k = 1; k <= l; k++)
        sum[l] += x[i + k] * h[l - k] >> 6;
      y[i + l] = saturate(sum[l] >> 10);
    }
  }
#endif
  for (; i < length; i++) {
    const int16_t *up = x, *down = h + i;
    int32_t sum = 0;
    for (int left = i + 1; left != 0; left--)
      sum += *up++ * *down-- >> 6;
    y[i] = saturate(sum >> 10);
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const int16_t *x = bytes;
  for (int i = 0; i < 4; i++)
    convolve((int16_t *)out + n * i, x + n * i, x + 8 * n, outer_trips(inner_trips(n - 24)));
}
