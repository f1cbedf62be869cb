/* The upper triangle of the covariance of the columns of a matrix. */
#include "nest.h"

enum { N = 400 };
const int size = N;

static void covariance(int n, double data[n][n], double mean[n], double result[n][n]) {
  for (int j = 0; j < n; j++) {
    mean[j] = 0;
    for (int i = 0; i < n; i++)
      mean[j] += data[i][j];
    mean[j] /= n;
  }
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      data[i][j] -= mean[j];
  for (int i = 0; i < n; i++)
    for (int j = i; j < n; j++) {
      result[i][j] = 0;
      for (int k = 0; k < n; k++)
        result[i][j] += data[k][i] * data[k][j];
      result[i][j] /= n - 1;
    }
}

void kernel(int n, void *a, void *b, void *c) { covariance(n, a, b, c); }
