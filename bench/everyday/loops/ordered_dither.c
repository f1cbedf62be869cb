/* Dithers a line of pixels with a row of a matrix, from any column on. */
#include "kernel.h"
#include "trips.h"

__attribute__((noinline)) void dither(uint8_t *restrict to, const uint16_t *from, const uint8_t *row, int column,
                                      int width) {
  int x = 0;
#ifdef BY_HAND /* The row, turned to the first column and repeated to fill vectors. */
  uint8_t turned[32];
  for (int k = 0; k < 32; k++)
    turned[k] = row[(column + k) & 7];
  for (; x + 32 <= width; x += 32)
    for (int k = 0; k < 32; k++)
      to[x + k] = (from[x + k] + turned[k]) >> 8;
#endif
  for (; x < width; x++)
    to[x] = (from[x] + row[(column + x) & 7]) >> 8;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  dither(out, (const uint16_t *)bytes + 8, bytes, n - 3, inner_trips(30 * n));
}
