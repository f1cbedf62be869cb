/* Numerics: a series of 40 terms by its recurrence, in double precision, with every other term zero.
 * Unroll-sensitive. */
#include "kernel.h"

static const double terms[40] = {
  1.0, 0.0, -0.6, 0.0, 0.36, 0.0, -0.216, 0.0,
  0.1296, 0.0, -0.07776, 0.0, 0.046656, 0.0, -0.0279936, 0.0,
  0.01679616, 0.0, -0.010077696, 0.0, 0.006046618, 0.0, -0.003627971, 0.0,
  0.002176782, 0.0, -0.001306069, 0.0, 0.000783642, 0.0, -0.000470185, 0.0,
  0.000282111, 0.0, -0.000169267, 0.0, 0.00010156, 0.0, -6.0936e-05, 0.0,
};

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  for (int t = 0; t < 8 * n; t++) {
    double x = floats[t], b1 = 0, b2 = 0;
    for (int i = 39; i > 0; i--) {
      double b0 = 2 * x * b1 - b2 + terms[i];
      b2 = b1, b1 = b0;
    }
    ((double *)out)[t] = x * b1 - b2 + terms[0];
  }
}
