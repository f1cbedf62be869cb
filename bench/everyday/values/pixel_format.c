/* Unpacks pixels as a constant descriptor of their format says, through a wrapper. */
#include "by_hand.h"
#include "kernel.h"

struct format { int components; struct { uint8_t shift, depth; } field[4]; };

static const struct format rgb565 = {3, {{11, 5}, {5, 6}, {0, 5}}};
static const struct format argb4444 = {4, {{8, 4}, {4, 4}, {0, 4}, {12, 4}}};

ROUTINE void unpack_row(uint32_t *row, const uint16_t *pixels, int width, const struct format *format) {
  for (int x = 0; x < width; x++) {
    uint32_t colour = 0;
    UNROLL for (int c = 0; c < format->components; c++) {
      unsigned depth = format->field[c].depth;
      colour |= (pixels[x] >> format->field[c].shift & ((1u << depth) - 1)) << (8 - depth) << 8 * c;
    }
    row[x] = colour;
  }
}

ROUTINE void unpack(uint32_t *image, const uint16_t *pixels, int width, int height, const struct format *format) {
  for (int y = 0; y < height; y++)
    unpack_row(image + y * width, pixels + y * width, width, format);
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  unpack(out, bytes, 4 * n, n / 8, &rgb565);
  unpack((uint32_t *)out + 32 * n, bytes, 4 * n, n / 8, &argb4444);
}
