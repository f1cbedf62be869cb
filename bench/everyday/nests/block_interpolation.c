/* Motion compensation: a horizontal filter of run-time length on a block, with unsigned subscripts.
 */
#include "kernel.h"
#include "trips.h"

struct plane {
  const uint8_t *pixels;
  ptrdiff_t stride;
};

__attribute__((noinline)) void interpolate(int16_t *out, const struct plane *from, unsigned width,
                                           unsigned height, const int8_t *filter, unsigned taps) {
  const uint8_t *row = from->pixels;
  do {
    unsigned x = 0;
#ifdef BY_HAND /* Vectors run along the row. */
    for (; x + 16 <= width; x += 16) {
      int sum[16] = {0};
      for (size_t k = 0; k < taps; k++)
#pragma unroll
        for (size_t l = 0; l < 16; l++)
          sum[l] += filter[k] * row[x + l + k];
      for (size_t l = 0; l < 16; l++)
        out[x + l] = (int16_t)((sum[l] + 8) >> 4);
    }
#endif
    for (; x < width; x++) {
      int sum = 0;
      for (unsigned k = 0; k < taps; k++)
        sum += filter[k] * row[x + k];
      out[x] = (int16_t)((sum + 8) >> 4);
    }
    row += from->stride;
    out += width;
  } while (--height);
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  struct plane from = {(const uint8_t *)bytes + n, 11 * n};
  interpolate(out, &from, outer_trips(n / 2), n - 25, bytes, inner_trips(n / 8));
}
