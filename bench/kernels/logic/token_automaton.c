/* Parsing: a table-driven automaton over 80-column lines, bound by load latency.
 * Unrolling should lose or gain nothing. */
#include "kernel.h"

static const uint8_t next_state[6][8] = {
    {0, 1, 1, 2, 3, 0, 5, 0}, {0, 1, 1, 1, 3, 0, 5, 0}, {0, 5, 5, 2, 3, 0, 2, 0},
    {3, 3, 3, 3, 0, 4, 3, 3}, {3, 3, 3, 3, 3, 3, 3, 3}, {0, 1, 1, 2, 3, 5, 5, 0}};

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint8_t *text = bytes;
  uint8_t *tokens = out;
  int state = 0;
  for (int line = 0; line < n; line++) {
    int count = 0;
    for (int column = 0; column < 80; column++) {
      int next = next_state[state][text[line * 80 + column] >> 5];
      count += state != 0 && next == 0;
      state = next;
    }
    tokens[line] = count;
  }
}
