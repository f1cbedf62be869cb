/* The least of each neighbourhood, whose shape is a constant list of offsets. */
#include "by_hand.h"
#include "kernel.h"

struct offset { int8_t x, y; };

static const struct offset cross[5] = {{1, 0}, {0, 1}, {1, 1}, {2, 1}, {1, 2}};
static const struct offset bar[3] = {{0, 0}, {1, 0}, {2, 0}};

ROUTINE void erode(uint8_t *result, const uint8_t *image, int width, int height, const struct offset *shape, int points) {
  for (int y = 0; y < height - 2; y++)
    for (int x = 0; x < width - 2; x++) {
      uint8_t least = 255;
      UNROLL for (int p = 0; p < points; p++) {
        uint8_t value = image[(y + shape[p].y) * width + x + shape[p].x];
        least = value < least ? value : least;
      }
      result[y * width + x] = least;
    }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  erode(out, bytes, 4 * n + 2, n / 4, cross, 5);
  erode((uint8_t *)out + 128 * n, bytes, 4 * n + 2, n / 4, bar, 3);
}
