/* Memory controllers: seven parity bits of a word, each from a list of bit positions.
 * Unroll-sensitive. */
#include "kernel.h"

static const uint8_t covered[7][14] = {
  {0, 2, 4, 5, 8, 10, 11, 14, 16, 19, 21, 23, 29, 30},
  {1, 2, 3, 4, 5, 7, 12, 13, 14, 22, 23, 25, 28, 30},
  {2, 3, 4, 6, 7, 8, 9, 12, 13, 21, 22, 23, 24, 25},
  {0, 1, 4, 6, 8, 10, 12, 13, 15, 22, 25, 26, 30, 31},
  {0, 1, 3, 6, 7, 10, 13, 18, 19, 21, 23, 24, 26, 27},
  {0, 2, 4, 5, 6, 12, 13, 15, 16, 17, 18, 22, 26, 29},
  {1, 4, 5, 8, 17, 18, 19, 22, 23, 24, 26, 28, 30, 31},
};

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint32_t *words = bytes;
  for (int t = 0; t < 8 * n; t++) {
    unsigned syndrome = 0;
    for (int p = 0; p < 7; p++)
      for (int i = 0; i < 14; i++)
        syndrome ^= (words[t] >> covered[p][i] & 1) << p;
    ((uint8_t *)out)[t] = syndrome;
  }
}
