/* Chess: counts the empty squares that a knight or king step reaches on a padded board.
 * Unroll-sensitive. */
#include "kernel.h"

enum { STRIDE = 12, MARGIN = 2 * STRIDE + 2 };
static const struct { int8_t file, rank; } steps[] = {
    {1, 2}, {2, 1}, {2, -1}, {1, -2}, {-1, -2}, {-2, -1}, {-2, 1}, {-1, 2},
    {0, 1}, {1, 1}, {1, 0},  {1, -1}, {0, -1},  {-1, -1}, {-1, 0}, {-1, 1},
};

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint8_t *board = bytes;
  uint8_t *mobility = out;
  for (int square = MARGIN; square < n * n; square++) {
    int moves = 0;
    for (size_t s = 0; s < sizeof steps / sizeof *steps; s++)
      if ((board[square + steps[s].rank * STRIDE + steps[s].file] & 3) == 0)
        moves++;
    mobility[square] = moves;
  }
}
