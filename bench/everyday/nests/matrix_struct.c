/* A matrix product over a matrix type, with unsigned subscripts. */
#include "kernel.h"
#include "trips.h"

struct matrix { unsigned rows, columns; float *data; };
#define AT(m, r, c) (m)->data[(r) * (m)->columns + (c)]

__attribute__((noinline)) void multiply(struct matrix *c, const struct matrix *a, const struct matrix *b) {
  for (unsigned i = 0; i < a->rows; i++) {
    unsigned j = 0;
#ifdef BY_HAND /* Thirty-two columns at once. */
    for (; j + 32 <= b->columns; j += 32) {
      float sum[32] = {0};
      for (unsigned k = 0; k < a->columns; k++)
#pragma unroll
        for (size_t l = 0; l < 32; l++)
          sum[l] += AT(a, i, k) * (&AT(b, k, j))[l];
      for (size_t l = 0; l < 32; l++)
        (&AT(c, i, j))[l] = sum[l];
    }
#endif
    for (; j < b->columns; j++) {
      float sum = 0;
      for (unsigned k = 0; k < a->columns; k++)
        sum += AT(a, i, k) * AT(b, k, j);
      AT(c, i, j) = sum;
    }
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  struct matrix a = {n - 9, inner_trips(n + 6), (float *)floats};
  struct matrix b = {a.columns, outer_trips(n + 33), (float *)floats + 6000};
  multiply(&(struct matrix){a.rows, b.columns, out}, &a, &b);
}
