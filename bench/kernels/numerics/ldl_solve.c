/* Rigid bodies: solves many 7x7 symmetric systems by LDL, in triangular nests.
 * Unroll-sensitive. */
#include "kernel.h"

enum { N = 7 };

static void solve(const float *a, const float *b, float *x) {
  float l[N][N], d[N], y[N];
  for (int j = 0; j < N; j++) {
    d[j] = a[j * N + j] + 2 * N;
    for (int k = 0; k < j; k++)
      d[j] -= l[j][k] * l[j][k] * d[k];
    for (int i = j + 1; i < N; i++) {
      float sum = a[i * N + j];
      for (int k = 0; k < j; k++)
        sum -= l[i][k] * l[j][k] * d[k];
      l[i][j] = sum / d[j];
    }
  }
  for (int i = 0; i < N; i++) {
    y[i] = b[i];
    for (int k = 0; k < i; k++)
      y[i] -= l[i][k] * y[k];
  }
  for (int i = N - 1; i >= 0; i--) {
    float sum = y[i] / d[i];
    for (int k = i + 1; k < N; k++)
      sum -= l[k][i] * x[k];
    x[i] = sum;
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  float *solutions = out;
  for (int s = 0; s < 2 * n; s++)
    solve(floats + s * 64, floats + s * 64 + N * N, solutions + s * N);
}
