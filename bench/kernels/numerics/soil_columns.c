/* Hydrology: 96 layers updated through pointers that may alias; rolled, it vectorizes.
 * Unrolling should lose or gain nothing. */
#include "kernel.h"

enum { LAYERS = 96 };

__attribute__((noinline)) void infiltrate(float *next, const float *water, const float *porosity) {
  for (int i = 0; i < LAYERS; i++) {
    float room = porosity[i] - water[i];
    next[i] = water[i] + 0.25f * (room > 0 ? room : 0);
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  float *next = out;
  for (int column = 0; column < n; column++)
    infiltrate(next + column * LAYERS, floats + column * LAYERS, floats + (n + column) * LAYERS);
}
