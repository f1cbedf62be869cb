/* Video: an 8-tap interpolation whose row of the table is chosen at run time.
 * Unroll-sensitive. */
#include "kernel.h"

static const int8_t taps[4][8] = {{0, 0, 0, 64, 0, 0, 0, 0}, {-1, 4, -10, 58, 17, -5, 1, 0},
                                  {-1, 4, -11, 40, 40, -11, 4, -1}, {0, 1, -5, 17, 58, -10, 4, -1}};

void interpolate(uint8_t *to, const uint8_t *from, ptrdiff_t stride, int width, int height, int phase) {
  for (int y = 0; y < height; y++, to += stride, from += stride)
    for (int x = 0; x < width; x++) {
      int sum = 32;
      for (int k = 0; k < 8; k++)
        sum += taps[phase][k] * from[x + k * stride];
      sum >>= 6;
      to[x] = sum < 0 ? 0 : sum > 255 ? 255 : sum;
    }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  for (int phase = 0; phase < n / 16; phase++)
    interpolate((uint8_t *)out + 4096 * phase, bytes, 2 * n, n >> (phase & 1), 16, phase);
}
