/* A motion search's sum of differences, one routine for all block sizes. */
#include "by_hand.h"
#include "kernel.h"

ROUTINE unsigned distance(const uint8_t *one, const uint8_t *other, ptrdiff_t stride, int width, int height) {
  unsigned sum = 0;
  for (int y = 0; y < height; y++, one += stride, other += stride)
    for (int x = 0; x < width; x++)
      sum += __builtin_abs(one[x] - other[x]);
  return sum;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint8_t *image = bytes;
  unsigned *costs = out;
  for (int i = 0; i < n; i++) {
    costs[2 * i] = distance(image + 2 * i, image + 4096 + i, 2 * n, 8, 8);
    costs[2 * i + 1] = distance(image + 2 * i, image + 4096 + i, 2 * n, 16, 8);
  }
}
