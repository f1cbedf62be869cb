/* Mixes samples into a delay line whose length is a power of two, known at run time. */
#include "kernel.h"
#include "trips.h"

__attribute__((noinline)) unsigned feed(float *line, unsigned mask, unsigned at, const float *samples, int count) {
  int i = 0;
#ifdef BY_HAND /* In runs that end where the line does. */
  while (i < count) {
    int run = (int)(mask + 1 - at) < count - i ? (int)(mask + 1 - at) : count - i;
    for (int k = 0; k < run; k++)
      (line + at)[k] = 0.5f * (line + at)[k] + samples[i + k];
    i += run;
    at = (at + run) & mask;
  }
#endif
  for (; i < count; i++) {
    line[at] = 0.5f * line[at] + samples[i];
    at = (at + 1) & mask;
  }
  return at;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  *(unsigned *)out = feed((float *)out + 8, 16 * n - 1, 11 * n, floats, inner_trips(30 * n));
}
