/* ML: rows of 48 scores, with a library call for each.
 * Unrolling should lose or gain nothing. */
#include "kernel.h"

#include <math.h>

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  float *y = out;
  for (int row = 0; row < n / 2; row++, y += 48, floats += 48) {
    float largest = floats[0], total = 0;
    for (int i = 1; i < 48; i++)
      largest = floats[i] > largest ? floats[i] : largest;
    for (int i = 0; i < 48; i++)
      total += y[i] = expf(floats[i] - largest);
    for (int i = 0; i < 48; i++)
      y[i] /= total;
  }
}
