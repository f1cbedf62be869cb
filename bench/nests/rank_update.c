/* Adds a times its transpose to the lower triangle of c. */
#include "nest.h"

enum { N = 400 };
const int size = N;

static void update(int n, double a[n][n], double c[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * a[j][k];
}

void kernel(int n, void *a, void *b, void *c) {
  (void)b;
  update(n, a, c);
}
