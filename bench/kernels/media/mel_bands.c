/* Speech recognition: triangular filters whose ranges come from a table.
 * Unroll-sensitive. */
#include "kernel.h"

static const uint8_t edges[18] = {
  2, 4, 5, 7, 10, 12, 15, 18, 22, 26, 31, 37, 44, 53, 63, 76, 92, 111,
};

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint16_t *power = bytes;
  uint32_t *energy = out;
  for (int frame = 0; frame < n; frame++, power += 128)
    for (int band = 0; band < 16; band++) {
      int low = edges[band], mid = edges[band + 1], high = edges[band + 2];
      uint32_t sum = 0;
      for (int i = low; i < high; i++)
        sum += power[i] * (i < mid ? 256 * (i - low) / (mid - low) : 256 * (high - i) / (high - mid));
      energy[16 * frame + band] = sum;
    }
}
