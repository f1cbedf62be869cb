/* Looks a key up in an unsorted list. */
#include "kernel.h"
#include "trips.h"

__attribute__((noinline)) long look_up(const uint32_t *keys, long count, uint32_t key) {
  long i = 0;
#ifdef BY_HAND /* One test of the bound for four keys. */
  for (; i + 4 <= count; i += 4)
    for (int k = 0; k < 4; k++)
      if (keys[i + k] == key)
        return i + k;
#endif
  for (; i < count; i++)
    if (keys[i] == key)
      return i;
  return -1;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint32_t *keys = bytes;
  for (int i = 0; i < n; i++)
    ((long *)out)[i] = look_up(keys, 8 * n, keys[inner_trips(7 * i + 1) - 1]);
}
