/* A tracking filter's matrix products, through one routine for any size. */
#include "by_hand.h"
#include "kernel.h"

ROUTINE void multiply(float *restrict c, const float *a, const float *b, int rows, int inner, int columns) {
  UNROLL for (int i = 0; i < rows; i++)
    UNROLL for (int j = 0; j < columns; j++) {
      float sum = 0;
      UNROLL for (int k = 0; k < inner; k++)
        sum += a[i * inner + k] * b[k * columns + j];
      c[i * columns + j] = sum;
    }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  float *results = out;
  for (int i = 0; i < n; i++) {
    multiply(results + 24 * i, floats + 16 * i, floats + 2048, 4, 4, 4);
    multiply(results + 24 * i + 16, floats + 16 * i, floats + 4096, 2, 4, 4);
  }
}
