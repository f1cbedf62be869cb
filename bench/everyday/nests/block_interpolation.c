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
      typedef uint8_t Pixels __attribute__((vector_size(16), aligned(1)));
      typedef int16_t Results __attribute__((vector_size(32), aligned(2)));
      typedef int Sums __attribute__((vector_size(64)));
      Sums sum = {0};
      for (size_t k = 0; k < taps; k++)
        sum += filter[k] * __builtin_convertvector(*(const Pixels *)&row[x + k], Sums);
      *(Results *)&out[x] = __builtin_convertvector((sum + 8) >> 4, Results);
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
