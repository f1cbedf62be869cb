/* Means of a table's columns: the inner loop strides through memory. */
#include "kernel.h"
#include "trips.h"

__attribute__((noinline)) void means(float *mean, const float *table, size_t rows, size_t columns) {
#ifdef BY_HAND /* Interchanged. */
  for (size_t c = 0; c < columns; c++)
    mean[c] = 0;
  for (size_t r = 0; r < rows; r++)
    for (size_t c = 0; c < columns; c++)
      mean[c] += table[r * columns + c];
  for (size_t c = 0; c < columns; c++)
    mean[c] /= rows;
#else
  for (size_t c = 0; c < columns; c++) {
    mean[c] = 0;
    for (size_t r = 0; r < rows; r++)
      mean[c] += table[r * columns + c];
    mean[c] /= rows;
  }
#endif
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  means(out, floats, inner_trips(n + 11), outer_trips(3 * n + 8));
}
