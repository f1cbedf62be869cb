/* Channel coding: syndromes of a quasi-cyclic LDPC code, with rows bounded by a table.
 * Unroll-sensitive. */
#include "kernel.h"

enum { CHECKS = 8, COLUMNS = 16 };
static const uint8_t row_start[CHECKS + 1] = {0, 5, 11, 15, 21, 26, 30, 37, 42};
static const struct { uint8_t column, shift; } edges[42] = {
    {0, 0},  {2, 17}, {5, 3},  {8, 1},  {9, 0},  {1, 22}, {3, 0},  {4, 9},  {7, 30},
    {9, 0},  {10, 0}, {0, 6},  {6, 13}, {10, 0}, {11, 0}, {1, 2},  {2, 0},  {5, 27},
    {7, 11}, {11, 0}, {12, 0}, {0, 19}, {3, 8},  {8, 0},  {12, 0}, {13, 0}, {4, 25},
    {6, 0},  {13, 0}, {14, 0}, {0, 7},  {1, 14}, {2, 5},  {3, 21}, {7, 0},  {14, 0},
    {15, 0}, {4, 12}, {5, 0},  {6, 29}, {8, 1},  {15, 0},
};

static uint32_t rotate(uint32_t x, unsigned by) { return by ? x << by | x >> (32 - by) : x; }

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint32_t *word = bytes;
  uint32_t *syndrome = out;
  for (int frame = 0; frame < 4 * n; frame++, word += COLUMNS)
    for (int row = 0; row < CHECKS; row++) {
      uint32_t parity = 0;
      for (int e = row_start[row]; e < row_start[row + 1]; e++)
        parity ^= rotate(word[edges[e].column], edges[e].shift);
      *syndrome++ = parity;
    }
}
