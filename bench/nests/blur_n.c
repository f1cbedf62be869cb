/* A three-point blur along the rows and then down the columns. */
#include "nest.h"

enum { N = 1000 };
const int size = N;

static void blur(int n, double in[n][n], double rows[n][n], double out[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n - 1; j++)
      rows[i][j] = 0.25 * (in[i][j - 1] + in[i][j + 1]) + 0.5 * in[i][j];
  for (int j = 1; j < n - 1; j++)
    for (int i = 1; i < n - 1; i++)
      out[i][j] = 0.25 * (rows[i - 1][j] + rows[i + 1][j]) + 0.5 * rows[i][j];
}

void kernel(int n, void *a, void *b, void *c) { blur(n, a, b, c); }
