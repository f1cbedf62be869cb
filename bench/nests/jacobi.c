/* Twenty sweeps of a five-point stencil, back and forth between two grids. */
#include "nest.h"

enum { N = 1000 };
const int size = N;

static void relax(double a[N][N], double b[N][N]) {
  for (int step = 0; step < 10; step++) {
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++)
        b[i][j] = 0.2 * (a[i][j] + a[i][j - 1] + a[i][j + 1] + a[i - 1][j] + a[i + 1][j]);
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++)
        a[i][j] = 0.2 * (b[i][j] + b[i][j - 1] + b[i][j + 1] + b[i - 1][j] + b[i + 1][j]);
  }
}

void kernel(int n, void *a, void *b, void *c) {
  (void)n;
  (void)c;
  relax(a, b);
}
