/* Squared distances of points from one. Only a run shows that they have three coordinates. */
#include "kernel.h"
#include "trips.h"

static inline __attribute__((always_inline)) void measure(float *restrict squares, const float *points, const float *centre, int count, int dimensions) {
  for (int i = 0; i < count; i++) {
    float sum = 0;
    for (int d = 0; d < dimensions; d++) {
      float difference = points[i * dimensions + d] - centre[d];
      sum += difference * difference;
    }
    squares[i] = sum;
  }
}

__attribute__((noinline)) void point_distances(float *restrict squares, const float *points, const float *centre, int count, int dimensions) {
#ifdef BY_HAND /* A copy for the usual count. */
  if (dimensions == 3)
    return measure(squares, points, centre, count, 3);
#endif
  measure(squares, points, centre, count, dimensions);
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  point_distances(out, floats + 8, floats, outer_trips(16 * n), inner_trips(n / 21));
}
