/* The least and the greatest of some measurements, as for the scale of a plot. */
#include "kernel.h"
#include "trips.h"

__attribute__((noinline)) void range(const float *values, int count, float *bounds) {
  float low = values[0], high = values[0];
  int i = 0;
#ifdef BY_HAND /* A pair of bounds in each lane, where the sign of a zero does not matter. */
  float lows[16], highs[16];
  for (int k = 0; k < 16; k++)
    lows[k] = highs[k] = low;
  for (; i + 16 <= count; i += 16)
#pragma clang loop unroll(disable) vectorize(enable)
    for (int k = 0; k < 16; k++) {
      lows[k] = values[i + k] < lows[k] ? values[i + k] : lows[k];
      highs[k] = values[i + k] > highs[k] ? values[i + k] : highs[k];
    }
  for (int k = 0; k < 16; k++) {
    low = lows[k] < low ? lows[k] : low;
    high = highs[k] > high ? highs[k] : high;
  }
#endif
  for (; i < count; i++) {
    if (values[i] < low)
      low = values[i];
    if (values[i] > high)
      high = values[i];
  }
  bounds[0] = low, bounds[1] = high;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  range(floats, inner_trips(30 * n + 1), out);
}
