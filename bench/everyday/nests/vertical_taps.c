/* Scaling a picture: each pixel is a weighted sum over rows behind pointers, clamped to a byte. */
#include "kernel.h"
#include "trips.h"

static inline uint8_t clamp(int x) { return x < 0 ? 0 : x > 255 ? 255 : x; }

__attribute__((noinline)) void blend(uint8_t *out, const uint8_t *const *rows,
                                     const int16_t *weights, int taps, int width) {
  int x = 0;
#ifdef BY_HAND /* Vectors run along the row. */
  for (; x + 32 <= width; x += 32) {
    typedef uint8_t Pixels __attribute__((vector_size(32), aligned(1)));
    typedef int Sums __attribute__((vector_size(128)));
    Sums sum = {0};
    for (int k = 0; k < taps; k++)
      sum += __builtin_convertvector(*(const Pixels *)&rows[k][x], Sums) * weights[k];
    sum = __builtin_elementwise_max((sum + 8192) >> 14, (Sums){0});
    sum = __builtin_elementwise_min(sum, (Sums){0} + 255);
    *(Pixels *)&out[x] = __builtin_convertvector(sum, Pixels);
  }
#endif
  for (; x < width; x++) {
    int sum = 0;
    for (int k = 0; k < taps; k++)
      sum += rows[k][x] * weights[k];
    out[x] = clamp((sum + 8192) >> 14);
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  static const int16_t weights[8] = {-230, 910, -2700, 12100, 8300, -2500, 700, -196};
  const uint8_t *rows[8];
  for (int k = 0; k < 8; k++)
    rows[k] = (const uint8_t *)bytes + 1400 * k;
  blend(out, rows, weights, inner_trips(n / 8), outer_trips(20 * n + 6));
}
