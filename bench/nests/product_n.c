/* A product of matrices of any size, with flat subscripts and a local sum. */
#include "nest.h"

enum { N = 450 };
const int size = N;

static void multiply(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

void kernel(int n, void *a, void *b, void *c) { multiply(n, a, b, c); }
