/* The hash of strings that multiplies by 31. */
#include "kernel.h"
#include "trips.h"

__attribute__((noinline)) uint32_t hash(const uint16_t *text, int length) {
  uint32_t h = 0;
  int i = 0;
#ifdef BY_HAND /* Sixteen hashes of every sixteenth character, joined at the end. */
  uint32_t lanes[16] = {0}, power = 1;
  for (int k = 0; k < 16; k++)
    power *= 31;
  for (; i + 16 <= length; i += 16)
    for (int k = 0; k < 16; k++)
      lanes[k] = lanes[k] * power + text[i + k];
  for (int k = 0; k < 16; k++)
    h = 31 * h + lanes[k];
#endif
  for (; i < length; i++)
    h = 31 * h + text[i];
  return h;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  *(uint32_t *)out = hash(bytes, inner_trips(8 * n + 5));
}
