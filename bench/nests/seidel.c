/* Ten sweeps of a five-point stencil in place. */
#include "nest.h"

enum { N = 500 };
const int size = N;

static void relax(int n, double a[n][n]) {
  for (int step = 0; step < 10; step++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        a[i][j] = 0.25 * (a[i - 1][j] + a[i + 1][j] + a[i][j + 1] + a[i][j - 1]);
}

void kernel(int n, void *a, void *b, void *c) {
  (void)b;
  (void)c;
  relax(n, a);
}
