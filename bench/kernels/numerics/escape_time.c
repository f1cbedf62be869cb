/* Fractals: a bounded iteration that usually exits early and never simplifies.
 * Unrolling should lose or gain nothing. */
#include "kernel.h"

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  uint8_t *depth = out;
  for (int i = 0; i < 4 * n; i++) {
    float cx = 1.5f * floats[2 * i] - 0.5f, cy = 1.2f * floats[2 * i + 1], x = 0, y = 0;
    int step;
    for (step = 0; step < 100 && x * x + y * y < 4; step++) {
      float next_x = x * x - y * y + cx;
      y = 2 * x * y + cy;
      x = next_x;
    }
    depth[i] = step;
  }
}
