/* Forward substitution for one right-hand side. */
#include "nest.h"

enum { N = 1000 };
const int size = N;

static void solve(int n, double lower[n][n], const double *right, double *x) {
  for (int i = 0; i < n; i++) {
    x[i] = right[i];
    for (int j = 0; j < i; j++)
      x[i] -= lower[i][j] * x[j];
    x[i] /= lower[i][i];
  }
}

void kernel(int n, void *a, void *b, void *c) { solve(n, a, b, c); }
