/* ML: rows of 256 quantized weights times a vector.
 * Unrolling should lose. */
#include "kernel.h"

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const int8_t *weights = bytes, *x = weights + 60000;
  for (int row = 0; row < 2 * n; row++) {
    int sum = 0;
    for (int i = 0; i < 256; i++)
      sum += weights[256 * row + i] * x[i];
    ((int *)out)[row] = sum;
  }
}
