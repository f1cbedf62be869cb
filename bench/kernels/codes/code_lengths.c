/* Compression: a canonical code read bit by bit, which mostly ends within three steps.
 * Unrolling should lose or gain nothing. */
#include "kernel.h"

static const uint8_t counts[16] = {0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2};

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint8_t *stream = bytes;
  unsigned position = 0;
  for (int t = 0; t < 64 * n; t++) {
    int code = 0, first = 0, index = 0;
    for (int length = 1; length < 16; length++) {
      code |= stream[position >> 3] >> (position & 7) & 1;
      position++;
      if (code - counts[length] < first) {
        ((uint8_t *)out)[t] = index + code - first;
        break;
      }
      index += counts[length], first = (first + counts[length]) << 1, code <<= 1;
    }
  }
}
