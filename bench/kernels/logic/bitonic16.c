/* Databases: a sorting network whose pairs come from three nested counters.
 * Unroll-sensitive. */
#include "kernel.h"

void sort(int *keys) {
  for (int size = 2; size <= 16; size *= 2)
    for (int gap = size / 2; gap; gap /= 2)
      for (int i = 0; i < 16; i++) {
        int other = i ^ gap;
        if (other > i && (keys[i] > keys[other]) == !(i & size)) {
          int held = keys[i];
          keys[i] = keys[other], keys[other] = held;
        }
      }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  __builtin_memcpy(out, bytes, 512 * n);
  for (int t = 0; t < 8 * n; t++)
    sort((int *)out + 16 * t);
}
