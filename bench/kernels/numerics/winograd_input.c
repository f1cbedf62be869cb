/* ML: the 6x6 input transform of a fast convolution, as two products with a sparse constant matrix.
 * Unroll-sensitive. */
#include "kernel.h"

static const int8_t basis[6][6] = {{4, 0, -5, 0, 1, 0},  {0, -4, -4, 1, 1, 0}, {0, 4, -4, -1, 1, 0},
                                   {0, -2, -1, 2, 1, 0}, {0, 2, -1, -2, 1, 0}, {0, 4, 0, -5, 0, 1}};

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const int8_t *image = bytes;
  int16_t *tiles = out;
  for (int tile = 0; tile < 2 * n; tile++) {
    int half[6][6];
    for (int i = 0; i < 6; i++)
      for (int j = 0; j < 6; j++) {
        half[i][j] = 0;
        for (int k = 0; k < 6; k++)
          half[i][j] += basis[i][k] * image[k * 1024 + 4 * tile + j];
      }
    for (int i = 0; i < 6; i++)
      for (int j = 0; j < 6; j++) {
        int sum = 0;
        for (int k = 0; k < 6; k++)
          sum += half[i][k] * basis[j][k];
        tiles[36 * tile + 6 * i + j] = sum;
      }
  }
}
