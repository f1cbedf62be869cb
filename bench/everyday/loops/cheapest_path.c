/* The cheapest of the paths that lead to a state of a trellis, and where it comes from. */
#include "kernel.h"
#include "trips.h"

__attribute__((noinline)) int cheapest(const int16_t *so_far, const int16_t *step, int count, int *from) {
  int least = INT32_MAX, at = -1;
#ifdef BY_HAND /* The place rides in the low bits of the cost, for up to 4096 states. */
  for (int i = 0; i < count; i++) {
    int both = (so_far[i] + step[i]) * 4096 + i;
    least = both < least ? both : least;
  }
  at = least & 4095, least >>= 12;
#else
  for (int i = 0; i < count; i++)
    if (so_far[i] + step[i] < least)
      least = so_far[i] + step[i], at = i;
#endif
  *from = at;
  return least;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  for (int i = 0; i < 8; i++)
    ((int *)out)[i] = cheapest((const int16_t *)bytes, (const int16_t *)bytes + 999 * (i + 1), inner_trips(4 * n),
                               (int *)out + 8 + i);
}
