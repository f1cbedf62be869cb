/* Changing tempo: the period with the least absolute difference. Periods count down. */
#include "kernel.h"
#include "trips.h"
#include <math.h>

struct period {
  float difference;
  int length;
};

__attribute__((noinline)) struct period search(const float *x, int count, int shortest,
                                               int longest) {
  struct period best = {INFINITY, 0};
  int length = longest;
#ifdef BY_HAND /* Sixteen periods at once; the comparisons stay in order. */
  for (; length - 15 >= shortest; length -= 16) {
    float difference[16] = {0};
    for (long i = 0; i < count; i++)
#pragma unroll
      for (long l = 0; l < 16; l++)
        difference[l] += fabsf(x[i] - x[i + length - 15 + l]);
    for (int l = 15; l >= 0; l--)
      if (difference[l] < best.difference)
        best = (struct period){difference[l], length - 15 + l};
  }
#endif
  for (; length >= shortest; length--) {
    float difference = 0;
    for (int i = 0; i < count; i++)
      difference += fabsf(x[i] - x[i + length]);
    if (difference < best.difference)
      best = (struct period){difference, length};
  }
  return best;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  *(struct period *)out =
      search(floats, inner_trips(2 * n + 5), n / 2, n / 2 - 1 + outer_trips(n + 37));
}
