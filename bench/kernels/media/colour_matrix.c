/* Imaging: a 4x5 fixed-point colour matrix on interleaved pixels.
 * Unroll-sensitive. */
#include "kernel.h"

static const int16_t matrix[4][5] = {{101, 197, 48, 0, 128}, {89, 176, 43, 0, 128}, {70, 137, 34, 0, 128}, {0, 0, 0, 256, 0}};

void tint(uint8_t *to, const uint8_t *from, int pixels) {
  for (int p = 0; p < pixels; p++)
    for (int c = 0; c < 4; c++) {
      int sum = matrix[c][4];
      for (int i = 0; i < 4; i++)
        sum += matrix[c][i] * from[4 * p + i];
      to[4 * p + c] = sum > 0xffff ? 255 : sum >> 8;
    }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  tint(out, bytes, 16 * n);
}
