/* A lower triangular matrix times a vector, in double precision: each row is one longer. */
#include "kernel.h"
#include "trips.h"

__attribute__((noinline)) void multiply(double *y, const float *a, int stride, const float *x,
                                        int size) {
  int i = 0;
#ifdef BY_HAND /* Eight rows share the columns common to them, then each finishes alone. */
  for (; i + 8 <= size; i += 8) {
    const float *row = a + (long)i * stride;
    double sum[8] = {0};
    for (long j = 0; j < i; j++)
#pragma unroll
      for (long l = 0; l < 8; l++)
        sum[l] += (double)row[l * stride + j] * x[j];
#pragma unroll
    for (long l = 0; l < 8; l++) {
      for (long j = 0; j <= l; j++)
        sum[l] += (double)row[l * stride + i + j] * x[i + j];
      y[i + l] = sum[l];
    }
  }
#endif
  for (; i < size; i++) {
    double sum = 0;
    for (int j = 0; j <= i; j++)
      sum += (double)a[i * stride + j] * x[j];
    y[i] = sum;
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  multiply(out, floats + 2 * n, 2 * n - 6, floats, outer_trips(inner_trips(2 * n - 6)));
}
