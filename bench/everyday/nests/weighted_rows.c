/* A transposed matrix times a vector: the sums are kept in the output, one row at a time. */
#include "kernel.h"
#include "trips.h"

__attribute__((noinline)) void accumulate(float *y, const float *a, size_t stride, const float *x,
                                          size_t rows, size_t columns) {
  for (size_t j = 0; j < columns; j++)
    y[j] = 0;
  size_t i = 0;
#ifdef BY_HAND /* Eight rows for each load and store of a sum. */
  for (; i + 8 <= rows; i += 8) {
    float factor[8];
    for (int l = 0; l < 8; l++)
      factor[l] = x[i + l];
#pragma clang loop vectorize(assume_safety) interleave_count(1)
    for (size_t j = 0; j < columns; j++) {
      float sum = y[j];
#pragma unroll
      for (int l = 0; l < 8; l++)
        sum += factor[l] * a[(i + l) * stride + j];
      y[j] = sum;
    }
  }
#endif
  for (; i < rows; i++) {
    float factor = x[i];
    for (size_t j = 0; j < columns; j++)
      y[j] += factor * a[i * stride + j];
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  accumulate(out, floats + 2 * n, n + 26, floats, outer_trips(n + 11), inner_trips(n + 26));
}
