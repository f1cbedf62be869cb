/* A fixed-point filter whose taps come in a constant descriptor, as in embedded libraries. */
#include "by_hand.h"
#include "kernel.h"

struct design { uint16_t length; const int16_t *taps; };

static const int16_t half_band[11] = {207, 0, -1694, 0, 9679, 16384, 9679, 0, -1694, 0, 207};
static const int16_t smoothing[5] = {2048, 8192, 12288, 8192, 2048};
static const struct design first = {11, half_band}, second = {5, smoothing};

ROUTINE void fir(const struct design *design, const int16_t *x, int16_t *y, int count) {
  for (int i = 0; i < count; i++) {
    int32_t sum = 0;
    UNROLL for (int k = 0; k < design->length; k++)
      sum += design->taps[k] * x[i + k];
    y[i] = sum >> 15;
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  fir(&first, bytes, out, 32 * n);
  fir(&second, bytes, (int16_t *)out + 32 * n, 32 * n);
}
