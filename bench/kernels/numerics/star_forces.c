/* Astronomy: all pairs of 48 bodies, with square roots and nothing that folds.
 * Unrolling should lose or gain nothing. */
#include "kernel.h"

#include <math.h>

enum { BODIES = 48 };

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  float(*force)[3] = out;
  const float(*position)[4] = (const float(*)[4])floats;
  float softening = 1.f / n;
  for (int i = 0; i < BODIES; i++) {
    float sum[3] = {0};
    for (int j = 0; j < BODIES; j++) {
      float delta[3], squared = softening;
      for (int d = 0; d < 3; d++) {
        delta[d] = position[j][d] - position[i][d];
        squared += delta[d] * delta[d];
      }
      float pull = (1 + position[j][3]) / (squared * sqrtf(squared));
      for (int d = 0; d < 3; d++)
        sum[d] += pull * delta[d];
    }
    for (int d = 0; d < 3; d++)
      force[i][d] = sum[d];
  }
}
