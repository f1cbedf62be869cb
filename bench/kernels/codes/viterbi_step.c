/* Communications: add-compare-select over 16 states, with a table of expected symbols.
 * Unroll-sensitive. */
#include "kernel.h"

static const uint8_t symbol[16][2] = {
  {0, 3}, {3, 0}, {2, 1}, {1, 2}, {1, 2}, {2, 1}, {3, 0}, {0, 3},
  {1, 2}, {2, 1}, {3, 0}, {0, 3}, {0, 3}, {3, 0}, {2, 1}, {1, 2},
};

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint8_t *soft = bytes;
  uint16_t *decisions = out;
  uint32_t metric[16] = {0};
  for (int t = 0; t < 8 * n; t++) {
    uint32_t a = soft[2 * t], b = soft[2 * t + 1], next[16], chosen = 0;
    uint32_t branch[4] = {a + b, a + 255 - b, 255 - a + b, 510 - a - b};
    for (int s = 0; s < 16; s++) {
      uint32_t m0 = metric[s >> 1] + branch[symbol[s][0]], m1 = metric[(s >> 1) + 8] + branch[symbol[s][1]];
      next[s] = m1 < m0 ? m1 : m0;
      chosen |= (uint32_t)(m1 < m0) << s;
    }
    for (int s = 0; s < 16; s++)
      metric[s] = next[s];
    decisions[t] = chosen;
  }
}
