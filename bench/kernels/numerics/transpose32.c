/* Linear algebra: tiles of 32x32 copied across their diagonal.
 * Unrolling should lose or gain nothing. */
#include "kernel.h"

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  float *to = out;
  for (int tile = 0; tile < n / 16; tile++)
    for (int i = 0; i < 32; i++)
      for (int j = 0; j < 32; j++)
        to[1024 * tile + 32 * i + j] = floats[1024 * tile + 32 * j + i];
}
