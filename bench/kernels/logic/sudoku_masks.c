/* Puzzles: the digits used in each row, column and box, indexed by division.
 * Unroll-sensitive. */
#include "kernel.h"

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint8_t *cells = bytes;
  uint16_t *complete = out;
  for (int board = 0; board < 2 * n; board++, cells += 81) {
    unsigned row[9] = {0}, column[9] = {0}, box[9] = {0}, clashes = 0;
    for (int cell = 0; cell < 81; cell++) {
      int r = cell / 9, c = cell % 9, b = r / 3 * 3 + c / 3;
      unsigned digit = 1u << (cells[cell] & 15);
      clashes += ((row[r] | column[c] | box[b]) & digit) != 0;
      row[r] |= digit;
      column[c] |= digit;
      box[b] |= digit;
    }
    complete[board] = clashes;
  }
}
