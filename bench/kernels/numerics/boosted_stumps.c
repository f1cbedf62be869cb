/* Credit scoring: a small boosted model exported as a table, over columns of features.
 * Unroll-sensitive. */
#include "kernel.h"

static const struct { uint8_t feature; float split; int16_t below, above; } stumps[20] = {
    {0, 0.12f, -31, 44}, {3, -0.4f, 27, -9},  {1, 0.55f, 0, 38},  {5, 0.0f, -14, 14},
    {0, -0.6f, -22, 0},  {2, 0.31f, 8, -19},  {7, -0.2f, 11, -6}, {4, 0.8f, 0, -41},
    {6, -0.75f, 33, 0},  {1, -0.1f, -7, 7},   {3, 0.47f, 4, -16}, {5, 0.66f, 0, 21},
    {2, -0.52f, 13, -2}, {0, 0.71f, 0, 17},   {7, 0.38f, 3, -12}, {4, -0.27f, 9, -5},
    {6, 0.09f, 6, -6},   {1, -0.83f, -25, 0}, {5, -0.35f, -8, 2}, {3, 0.0f, 1, -1},
};

void score_rows(int *score, const float *columns, int rows) {
  for (int row = 0; row < rows; row++) {
    score[row] = 600;
    for (int s = 0; s < 20; s++) {
      float x = columns[stumps[s].feature * rows + row];
      score[row] += x < stumps[s].split ? stumps[s].below : stumps[s].above;
    }
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  score_rows(out, floats, 16 * n);
}
