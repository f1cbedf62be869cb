/* Shrinks a picture by summing squares of pixels. Only a run shows that their side is two. */
#include "kernel.h"
#include "trips.h"

static inline __attribute__((always_inline)) void reduce(uint16_t *restrict y, const uint8_t *x, int width, int height, int side) {
  for (int row = 0; row < height; row++)
    for (int column = 0; column < width; column++) {
      int sum = 0;
      for (int i = 0; i < side; i++)
        for (int j = 0; j < side; j++)
          sum += x[((row * side + i) * width + column) * side + j];
      y[row * width + column] = sum;
    }
}

__attribute__((noinline)) void box_reduce(uint16_t *restrict y, const uint8_t *x, int width, int height, int side) {
#ifdef BY_HAND /* A copy for the usual count. */
  if (side == 2)
    return reduce(y, x, width, height, 2);
#endif
  reduce(y, x, width, height, side);
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  box_reduce(out, bytes, outer_trips(2 * n), n / 8, inner_trips(n / 32));
}
