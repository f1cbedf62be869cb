/* Imaging: the median of a 3x3 window by a bubble sort of a local array.
 * Unroll-sensitive. */
#include "kernel.h"

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint8_t *image = bytes;
  uint8_t *filtered = out;
  for (int x = 0; x < 16 * n; x++) {
    uint8_t window[9];
    for (int dy = 0; dy < 3; dy++)
      for (int dx = 0; dx < 3; dx++)
        window[3 * dy + dx] = image[dy * 2048 + x + dx];
    for (int i = 0; i < 8; i++)
      for (int j = 0; j < 8 - i; j++)
        if (window[j] > window[j + 1]) {
          uint8_t larger = window[j];
          window[j] = window[j + 1], window[j + 1] = larger;
        }
    filtered[x] = window[4];
  }
}
