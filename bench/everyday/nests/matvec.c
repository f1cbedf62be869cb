/* A dense layer. Each row's sum waits on the one before it, and may not be reordered. */
#include "kernel.h"
#include "trips.h"

__attribute__((noinline)) void layer(float *y, const float *w, const float *x, int rows, int columns) {
  int r = 0;
#ifdef BY_HAND /* Eight rows at once: eight independent sums. */
  for (; r + 8 <= rows; r += 8) {
    float sum[8] = {0};
    for (int c = 0; c < columns; c++)
      for (int l = 0; l < 8; l++)
        sum[l] += w[(long)(r + l) * columns + c] * x[c];
    for (int l = 0; l < 8; l++)
      y[r + l] = sum[l];
  }
#endif
  for (; r < rows; r++) {
    float sum = 0;
    for (int c = 0; c < columns; c++)
      sum += w[r * columns + c] * x[c];
    y[r] = sum;
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  layer(out, floats + 4 * n, floats, outer_trips(n - 5), inner_trips(4 * n - 6));
}
