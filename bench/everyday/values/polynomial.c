/* Horner's rule over an array, with the coefficients of one approximation or another. */
#include "by_hand.h"
#include "kernel.h"

static const float sine[5] = {2.7526e-6f, -1.98409e-4f, 8.33333e-3f, -0.166667f, 1};
static const float exponential[7] = {1.3889e-3f, 8.3333e-3f, 4.16667e-2f, 0.166667f, 0.5f, 1, 1};

ROUTINE void evaluate(float *y, const float *x, int count, const float *coefficients, int degree) {
  for (int i = 0; i < count; i++) {
    float sum = coefficients[0];
    UNROLL for (int k = 1; k <= degree; k++)
      sum = sum * x[i] + coefficients[k];
    y[i] = sum;
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  evaluate(out, floats, 32 * n, sine, 4);
  evaluate((float *)out + 32 * n, floats, 32 * n, exponential, 6);
}
