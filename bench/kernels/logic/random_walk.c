/* Graphs: walks of 200 steps, each load waiting for the one before.
 * Unrolling should lose or gain nothing. */
#include "kernel.h"

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint16_t *neighbour = bytes;
  uint16_t *end = out;
  for (int start = 0; start < n / 2; start++) {
    unsigned node = start;
    for (int step = 0; step < 200; step++)
      node = neighbour[4 * node + step % 4] % 2048;
    end[start] = node;
  }
}
