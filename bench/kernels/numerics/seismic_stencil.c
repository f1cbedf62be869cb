/* Seismology: a 25-point wave stencil, through grids whose pointers may alias.
 * Unroll-sensitive. */
#include "kernel.h"

enum { RADIUS = 4 };
static const float weight[RADIUS + 1] = {-205.f / 72, 8.f / 5, -1.f / 5, 8.f / 315, -1.f / 560};
struct grid { float *next; const float *now; int stride[3]; };

void propagate(const struct grid *g, int first, int last) {
  for (int i = first; i < last; i++) {
    float laplacian = 0;
    for (int axis = 0; axis < 3; axis++)
      for (int r = -RADIUS; r <= RADIUS; r++)
        laplacian += weight[r < 0 ? -r : r] * g->now[i + r * g->stride[axis]];
    g->next[i] = 2 * g->now[i] + 0.1f * laplacian;
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  int side = n / 3;
  struct grid g = {out, floats, {1, side, side * side}};
  propagate(&g, RADIUS * side * side, 2 * RADIUS * side * side);
}
