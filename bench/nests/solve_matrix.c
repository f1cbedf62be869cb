/* Forward substitution in place, for a matrix of right-hand sides. */
#include "nest.h"

enum { N = 400 };
const int size = N;

static void solve(double lower[N][N], double x[N][N]) {
  for (int j = 0; j < N; j++)
    for (int i = 0; i < N; i++) {
      for (int k = 0; k < i; k++)
        x[i][j] -= lower[i][k] * x[k][j];
      x[i][j] /= lower[i][i];
    }
}

void kernel(int n, void *a, void *b, void *c) {
  (void)n;
  (void)c;
  solve(a, b);
}
