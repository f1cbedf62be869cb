/* Transposes a matrix of a fixed size. */
#include "nest.h"

enum { N = 1024 };
const int size = N;

static void transpose(double from[N][N], double to[N][N]) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      to[j][i] = from[i][j];
}

void kernel(int n, void *a, void *b, void *c) {
  (void)n;
  (void)c;
  transpose(a, b);
}
