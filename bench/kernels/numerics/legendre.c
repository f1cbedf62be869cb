/* Geodesy: sums associated Legendre functions by a triangular recurrence.
 * Unroll-sensitive. */
#include "kernel.h"

enum { DEGREE = 7 };

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  float *potential = out;
  const float *coefficient = floats + 8192;
  for (int i = 0; i < 8 * n; i++) {
    float t = floats[i], x = 2 * t / (1 + t * t), y = (1 - t * t) / (1 + t * t);
    float p[DEGREE + 1][DEGREE + 1], sum = 0;
    for (int m = 0; m <= DEGREE; m++)
      for (int l = m; l <= DEGREE; l++) {
        if (l == m)
          p[l][m] = m == 0 ? 1 : (1 - 2 * m) * y * p[m - 1][m - 1];
        else if (l == m + 1)
          p[l][m] = (2 * m + 1) * x * p[m][m];
        else
          p[l][m] = (2.f * l - 1) / (l - m) * x * p[l - 1][m] -
                    (l + m - 1.f) / (l - m) * p[l - 2][m];
        sum += coefficient[l * (l + 1) / 2 + m] * p[l][m];
      }
    potential[i] = sum;
  }
}
