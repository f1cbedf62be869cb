/* Lossless audio: what a fixed-point predictor of run-time order misses, summed in 64 bits. */
#include "kernel.h"
#include "trips.h"

__attribute__((noinline)) void residual(int32_t *error, const int32_t *signal, uint32_t count,
                                        const int32_t *weights, uint32_t order, int shift) {
  uint32_t i = 0;
#ifdef BY_HAND /* Vectors run across samples. */
  for (; i + 16 <= count; i += 16) {
    int64_t sum[16] = {0};
    for (long j = 0; j < order; j++)
#pragma unroll
      for (long l = 0; l < 16; l++)
        sum[l] += (int64_t)weights[j] * signal[i + l - j - 1];
    for (long l = 0; l < 16; l++)
      error[i + l] = (int32_t)(signal[i + l] - (sum[l] >> shift));
  }
#endif
  for (; i < count; i++) {
    const int32_t *history = signal + i;
    int64_t sum = 0;
    for (uint32_t j = 0; j < order; j++)
      sum += (int64_t)weights[j] * *--history;
    error[i] = (int32_t)(signal[i] - (sum >> shift));
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  int32_t weights[12];
  for (int j = 0; j < 12; j++)
    weights[j] = ((const int16_t *)bytes)[j];
  residual(out, (const int32_t *)bytes + n, outer_trips(18 * n + 5), weights, inner_trips(n / 5),
           n / 4);
}
