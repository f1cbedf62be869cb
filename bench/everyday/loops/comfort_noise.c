/* Fills a frame with noise from a linear congruential generator. */
#include "kernel.h"
#include "trips.h"

__attribute__((noinline)) uint32_t fill(int16_t *frame, int count, uint32_t seed) {
  int i = 0;
#ifdef BY_HAND /* Sixteen states, each of which leaps sixteen steps. */
  uint32_t states[16], factor = 1, addend = 0;
  for (int k = 0; k < 16; k++) {
    factor *= 1664525, addend = addend * 1664525 + 1013904223;
    states[k] = seed * factor + addend;
  }
  for (; i + 16 <= count; i += 16) {
    seed = states[15];
    for (int k = 0; k < 16; k++) {
      frame[i + k] = (int32_t)states[k] >> 20;
      states[k] = states[k] * factor + addend;
    }
  }
#endif
  for (; i < count; i++) {
    seed = seed * 1664525 + 1013904223;
    frame[i] = (int32_t)seed >> 20;
  }
  return seed;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  *(uint32_t *)out = fill((int16_t *)out + 2, inner_trips(15 * n), n);
}
