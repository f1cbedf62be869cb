/* A filter on interleaved complex samples: two ordered sums for each output. */
#include "kernel.h"
#include "trips.h"

typedef struct {
  float re, im;
} Complex;

static inline Complex multiply_add(Complex sum, Complex a, Complex b) {
  sum.re += a.re * b.re;
  sum.re -= a.im * b.im;
  sum.im += a.re * b.im;
  sum.im += a.im * b.re;
  return sum;
}

__attribute__((noinline)) void filter(Complex *y, const Complex *x, size_t count,
                                      const Complex *taps, size_t length) {
  size_t i = 0;
#ifdef BY_HAND /* Vectors run across outputs. */
  for (; i + 16 <= count; i += 16) {
    float re[16] = {0}, im[16] = {0};
    for (size_t k = 0; k < length; k++)
#pragma unroll
      for (size_t l = 0; l < 16; l++) {
        Complex sum = multiply_add((Complex){re[l], im[l]}, taps[k], x[i + l + k]);
        re[l] = sum.re, im[l] = sum.im;
      }
    for (size_t l = 0; l < 16; l++)
      y[i + l] = (Complex){re[l], im[l]};
  }
#endif
  for (; i < count; i++) {
    Complex sum = {0, 0};
    for (size_t k = 0; k < length; k++)
      sum = multiply_add(sum, taps[k], x[i + k]);
    y[i] = sum;
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const Complex *x = (const Complex *)floats;
  filter(out, x + n, outer_trips(4 * n + 3), x, inner_trips(n - 23));
}
