/* The place of the largest magnitude, as in the pivot search of a factorization. */
#include "kernel.h"
#include "trips.h"

__attribute__((noinline)) int pivot(const float *column, int count) {
  float largest = 0;
  int at = 0, i = 0;
#ifdef BY_HAND /* One search in each lane; the first of equal ones wins. */
  typedef float reals __attribute__((vector_size(16), aligned(4)));
  typedef int places __attribute__((vector_size(16)));
  places tops[4] = {0}, ats[4] = {0};
  for (; i + 16 <= count; i += 16)
    for (int k = 0; k < 4; k++) {
      places sizes = (places)((const reals *)(column + i))[k] & INT32_MAX;
      places wins = (reals)sizes > (reals)tops[k];
      tops[k] = (sizes & wins) | (tops[k] & ~wins);
      ats[k] = (i & wins) | (ats[k] & ~wins);
    }
  for (int k = 0; k < 16; k++) {
    float top = ((reals)tops[k / 4])[k % 4];
    int place = ats[k / 4][k % 4] + k;
    if (top > largest || (top == largest && place < at))
      largest = top, at = place;
  }
#endif
  for (; i < count; i++)
    if (__builtin_fabsf(column[i]) > largest)
      largest = __builtin_fabsf(column[i]), at = i;
  return at;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  *(int *)out = pivot(floats, inner_trips(16 * n - 3));
}
