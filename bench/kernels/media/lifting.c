/* Compression: six lifting steps of a wavelet, each a pass over a run-time row.
 * Unroll-sensitive. */
#include "kernel.h"

static const struct { int16_t weight; uint8_t shift, odd; } steps[6] = {{-203, 7, 1}, {-217, 12, 0}, {113, 7, 1},
                                                                        {1817, 12, 0}, {-1, 1, 1}, {1, 2, 0}};

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  int *halves[2] = {out, (int *)out + 2048}, count = 16 * n;
  for (int i = 0; i <= count; i++)
    halves[0][i] = ((const uint8_t *)bytes)[2 * i], halves[1][i] = ((const uint8_t *)bytes)[2 * i + 1];
  for (int s = 0; s < 6; s++) {
    int *to = halves[steps[s].odd], *from = halves[!steps[s].odd];
    for (int i = 0; i < count; i++)
      to[i] += (from[i] + from[i + 1]) * steps[s].weight >> steps[s].shift;
  }
}
