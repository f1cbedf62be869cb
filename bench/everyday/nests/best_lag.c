/* Pitch search: a correlation and an energy for each lag, then a running maximum of their ratio. */
#include "kernel.h"
#include "trips.h"

struct best {
  float square, energy;
  int lag;
};

static inline void consider(struct best *best, float product, float energy, int lag) {
  if (product > 0 && product * product * best->energy > best->square * energy)
    *best = (struct best){product * product, energy, lag};
}

__attribute__((noinline)) struct best search(const float *x, const float *y, int length, int lags) {
  struct best best = {0, 1, -1};
  int lag = 0;
#ifdef BY_HAND /* Sixteen lags at once; the comparisons stay in order. */
  for (; lag + 16 <= lags; lag += 16) {
    typedef float Lanes __attribute__((vector_size(64), aligned(4)));
    Lanes product = {0}, energy = {0};
    for (long i = 0; i < length; i++) {
      Lanes shifted = *(const Lanes *)&y[i + lag];
      product += x[i] * shifted;
      energy += shifted * shifted;
    }
    for (int l = 0; l < 16; l++)
      consider(&best, product[l], energy[l], lag + l);
  }
#endif
  for (; lag < lags; lag++) {
    float product = 0, energy = 0;
    for (int i = 0; i < length; i++) {
      product += x[i] * y[i + lag];
      energy += y[i + lag] * y[i + lag];
    }
    consider(&best, product, energy, lag);
  }
  return best;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  *(struct best *)out =
      search(floats, floats + 8 * n, inner_trips(4 * n - 16), outer_trips(2 * n + 3));
}
