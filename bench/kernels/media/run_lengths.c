/* Image coding: a zigzag scan with an unpredictable branch per coefficient.
 * Unrolling should lose. */
#include "kernel.h"

static const uint8_t zigzag[64] = {
  0, 1, 8, 16, 9, 2, 3, 10, 17, 24, 32, 25, 18, 11, 4, 5,
  12, 19, 26, 33, 40, 48, 41, 34, 27, 20, 13, 6, 7, 14, 21, 28,
  35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51,
  58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63,
};

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const int8_t *blocks = bytes;
  uint8_t *symbols = out;
  for (int block = 0; block < 4 * n; block++) {
    int run = 0;
    for (int i = 1; i < 64; i++) {
      int level = blocks[64 * block + zigzag[i]] / 80;
      if (!level) {
        run++;
        continue;
      }
      *symbols++ = run, *symbols++ = level;
      run = 0;
    }
  }
}
