/* Products of all pairs of rows. Rows are behind pointers, and sums are kept in the output. */
#include "kernel.h"
#include "trips.h"

__attribute__((noinline)) void products(float **c, const float **a, const float **b, int rows,
                                        int columns, int length) {
  for (int i = 0; i < rows; i++) {
    int j = 0;
#ifdef BY_HAND /* Eight sums in registers share each load from the first row. */
    for (; j + 8 <= columns; j += 8) {
      float sum[8] = {0};
      for (long k = 0; k < length; k++)
#pragma unroll
        for (int l = 0; l < 8; l++)
          sum[l] += a[i][k] * b[j + l][k];
      for (int l = 0; l < 8; l++)
        c[i][j + l] = sum[l];
    }
#endif
    for (; j < columns; j++) {
      c[i][j] = 0;
      for (int k = 0; k < length; k++)
        c[i][j] += a[i][k] * b[j][k];
    }
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  enum { ROWS = 25 };
  const float *a[ROWS], *b[ROWS];
  float *c[ROWS];
  for (int i = 0; i < ROWS; i++)
    a[i] = floats + 150 * i, b[i] = floats + 4000 + 150 * i, c[i] = (float *)out + 32 * i;
  products(c, a, b, n / 5, outer_trips(n - 39), inner_trips(2 * n + 9));
}
