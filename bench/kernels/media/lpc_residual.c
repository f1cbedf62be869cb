/* Audio coding: a prediction of order 12 from run-time coefficients, summed in 64 bits.
 * Unroll-sensitive. */
#include "kernel.h"

void residual(int32_t *restrict error, const int32_t *signal, const int32_t *weights, int count) {
  for (int t = 0; t < count; t++) {
    int64_t sum = 0;
    for (int j = 0; j < 12; j++)
      sum += (int64_t)(weights[j] >> 16) * signal[t + 11 - j];
    error[t] = signal[t + 12] ^ (int32_t)(sum >> 15);
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  residual(out, bytes, (const int32_t *)bytes + 4000, 16 * n);
}
