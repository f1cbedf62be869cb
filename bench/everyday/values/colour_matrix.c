/* Converts packed pixels to planes by a matrix of any shape. */
#include "by_hand.h"
#include "kernel.h"

static const int16_t to_ycc[9] = {77, 150, 29, -43, -85, 128, 128, -107, -21};
static const int16_t to_grey[4] = {54, 183, 19, 0};

ROUTINE void convert(uint8_t *restrict planes, const uint8_t *pixels, int count, const int16_t *matrix, int rows, int columns) {
  for (int i = 0; i < count; i++)
    UNROLL for (int r = 0; r < rows; r++) {
      int sum = 128;
      UNROLL for (int c = 0; c < columns; c++)
        sum += matrix[r * columns + c] * pixels[i * columns + c];
      planes[r * count + i] = sum >> 8;
    }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  convert(out, bytes, 32 * n, to_ycc, 3, 3);
  convert((uint8_t *)out + 96 * n, bytes, 32 * n, to_grey, 1, 4);
}
