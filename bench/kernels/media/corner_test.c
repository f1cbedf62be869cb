/* Vision: how many of 16 pixels on a circle are brighter than its centre.
 * Unroll-sensitive. */
#include "kernel.h"

static const struct { int8_t dx, dy; } circle[16] = {{0, 3},  {1, 3},   {2, 2},   {3, 1},   {3, 0},  {3, -1}, {2, -2}, {1, -3},
                                                     {0, -3}, {-1, -3}, {-2, -2}, {-3, -1}, {-3, 0}, {-3, 1}, {-2, 2}, {-1, 3}};

void mark_corners(uint8_t *marks, const uint8_t *row, int stride, int width) {
  for (int x = 0; x < width; x++) {
    unsigned brighter = 0;
    for (int i = 0; i < 16; i++)
      if (row[circle[i].dy * stride + x + circle[i].dx] > row[x] + 20)
        brighter |= 1u << i;
    brighter |= brighter << 16;
    unsigned run = brighter;
    for (int i = 1; i < 9; i++)
      run &= brighter >> i;
    marks[x] = run != 0;
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  mark_corners(out, (const uint8_t *)bytes + 8192, 20 * n, 16 * n);
}
