/* Multiplies one vector by a matrix and another by its transpose. */
#include "nest.h"

enum { N = 1000 };
const int size = N;

static void multiply(int n, double a[n][n], const double *x, double *y, double *z) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += a[i][j] * x[j];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      z[i] += a[j][i] * x[j];
}

void kernel(int n, void *a, void *b, void *c) { multiply(n, a, b, c, (double *)c + n); }
