/* Board games: scores every window of four cells in four directions, within bounds.
 * Unroll-sensitive. */
#include "kernel.h"

enum { WIDTH = 7, HEIGHT = 6 };
static const int direction[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};

static int inside(int x, int y) { return x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT; }

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint8_t *board = bytes;
  int *score = out;
  for (int game = 0; game < n; game++, board += WIDTH * HEIGHT) {
    int total = 0;
    for (int d = 0; d < 4; d++)
      for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
          int dx = direction[d][0], dy = direction[d][1], mine = 0;
          if (!inside(x + 3 * dx, y + 3 * dy))
            continue;
          for (int i = 0; i < 4; i++)
            mine += board[(y + i * dy) * WIDTH + x + i * dx] & 1;
          total += mine * mine;
        }
    score[game] = total;
  }
}
