/* Adds one matrix to the transpose of another. */
#include "nest.h"

enum { N = 1200 };
const int size = N;

static void add(int n, double a[n][n], double b[n][n], double c[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      c[i][j] = a[i][j] + b[j][i];
}

void kernel(int n, void *a, void *b, void *c) { add(n, a, b, c); }
