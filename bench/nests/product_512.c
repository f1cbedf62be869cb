/* The product of two matrices of a fixed size, as in a textbook. */
#include "nest.h"

enum { N = 512 };
const int size = N;

static void multiply(double a[N][N], double b[N][N], double c[N][N]) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
      c[i][j] = 0;
      for (int k = 0; k < N; k++)
        c[i][j] += a[i][k] * b[k][j];
    }
}

void kernel(int n, void *a, void *b, void *c) {
  (void)n;
  multiply(a, b, c);
}
