/* Geometry: the product of 3D multivectors, with signs computed by a helper's loop.
 * Unroll-sensitive. */
#include "kernel.h"

enum { BLADES = 8 };

static int reorder_sign(unsigned a, unsigned b) {
  int swaps = 0;
  for (a >>= 1; a; a >>= 1)
    swaps += __builtin_popcount(a & b);
  return swaps & 1 ? -1 : 1;
}

static void multiply(float *product, const float *a, const float *b) {
  float sum[BLADES] = {0};
  for (unsigned i = 0; i < BLADES; i++)
    for (unsigned j = 0; j < BLADES; j++)
      sum[i ^ j] += reorder_sign(i, j) * a[i] * b[j];
  for (int i = 0; i < BLADES; i++)
    product[i] = sum[i];
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  float *products = out;
  for (int i = 0; i < 4 * n; i++)
    multiply(products + BLADES * i, floats + BLADES * i, floats + BLADES * (i + 4 * n));
}
