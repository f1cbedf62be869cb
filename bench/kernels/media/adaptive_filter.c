/* Echo cancelling: 64 weights in a local array, read and updated for every sample.
 * Unrolling should lose or gain nothing. */
#include "kernel.h"

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const int8_t *far = bytes, *near = far + 4096;
  int weights[64] = {0};
  for (int t = 0; t < 4 * n; t++) {
    int estimate = 0;
    for (int i = 0; i < 64; i++)
      estimate += weights[i] * far[t + i];
    int error = near[t] - (estimate >> 14);
    for (int i = 0; i < 64; i++)
      weights[i] += error * far[t + i] >> 7;
    ((int *)out)[t] = error;
  }
}
