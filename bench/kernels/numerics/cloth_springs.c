/* Animation: spring forces on a cloth from a table of neighbours and stiffnesses.
 * Unroll-sensitive. */
#include "kernel.h"

static const struct { int dx, dy; float stiffness; } springs[12] = {
    {1, 0, 1},    {-1, 0, 1},    {0, 1, 1},     {0, -1, 1},     {1, 1, 0.5f},  {-1, 1, 0.5f},
    {1, -1, 0.5f}, {-1, -1, 0.5f}, {2, 0, 0.25f}, {-2, 0, 0.25f}, {0, 2, 0.25f}, {0, -2, 0.25f}};

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  float *force = out;
  for (int y = 2; y < n / 2; y++)
    for (int x = 2; x < n - 2; x++) {
      float sum = 0;
      for (int s = 0; s < 12; s++) {
        float stretch = floats[(y + springs[s].dy) * n + x + springs[s].dx] - floats[y * n + x];
        sum += springs[s].stiffness * stretch * (1 + stretch * stretch);
      }
      force[y * n + x] = sum;
    }
}
