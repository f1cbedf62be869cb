/* A codebook search: a distance per entry, then a running minimum. */
#include "kernel.h"
#include "trips.h"

__attribute__((noinline)) int nearest(const float *x, const float *book, int entries, int size) {
  float least = 1e30f;
  int best = 0, e = 0;
#ifdef BY_HAND /* Eight distances at once; the comparisons stay in order. */
  for (; e + 8 <= entries; e += 8, book += 8 * size) {
    float distance[8] = {0};
    for (long k = 0; k < size; k++)
      for (long l = 0; l < 8; l++) {
        float d = x[k] - book[l * size + k];
        distance[l] += d * d;
      }
    for (int l = 0; l < 8; l++)
      if (distance[l] < least)
        least = distance[l], best = e + l;
  }
#endif
  for (; e < entries; e++) {
    float distance = 0;
    for (int k = 0; k < size; k++) {
      float d = x[k] - *book++;
      distance += d * d;
    }
    if (distance < least)
      least = distance, best = e;
  }
  return best;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  for (int i = 0; i < 4; i++)
    ((int *)out)[i] =
        nearest(floats + 2 * n * i, floats + 8 * n, outer_trips(2 * n - 6), inner_trips(2 * n));
}
