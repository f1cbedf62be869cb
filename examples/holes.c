/* Finds drill holes by sliding a template over the image. */
#include "holes.h"

/* A hole is a dark centre within a ring of bright copper. Most weights are zero: once the two
 * loops over this table are unrolled those terms vanish, and the loop over x vectorizes. */
// clang-format off
static const int8_t pattern[PATTERN_SIDE][PATTERN_SIDE] = {
    { 0, 0, 0, 0, 1, 1, 1, 0, 0, 0, 0},
    { 0, 0, 1, 1, 0, 0, 0, 1, 1, 0, 0},
    { 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0},
    { 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0},
    { 1, 0, 0, 0, 0,-4, 0, 0, 0, 0, 1},
    { 1, 0, 0, 0,-4,-4,-4, 0, 0, 0, 1},
    { 1, 0, 0, 0, 0,-4, 0, 0, 0, 0, 1},
    { 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0},
    { 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0},
    { 0, 0, 1, 1, 0, 0, 0, 1, 1, 0, 0},
    { 0, 0, 0, 0, 1, 1, 1, 0, 0, 0, 0},
};
// clang-format on

/* Bare copper scores about 200 * 8, and a centred hole about 200 * 28. */
enum { HOLE_SCORE = 4800 };

int count_holes(const uint8_t *image, int width, int height) {
  int holes = 0;
  for (int y = 0; y + PATTERN_SIDE <= height; y++)
    for (int x = 0; x + PATTERN_SIDE <= width; x++) {
      int score = 0;
      for (int row = 0; row < PATTERN_SIDE; row++)
        for (int column = 0; column < PATTERN_SIDE; column++)
          score += pattern[row][column] * image[(y + row) * width + x + column];
      holes += score > HOLE_SCORE;
    }
  return holes;
}
