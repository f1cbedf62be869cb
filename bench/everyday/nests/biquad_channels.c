/* A recursive filter on each channel in turn: a sample waits on the one before, a channel on nothing. */
#include "kernel.h"
#include "trips.h"

typedef struct { float b0, b1, b2, a1, a2; } Section;

static inline float step(Section s, float x, float *z1, float *z2) {
  float y = __builtin_fmaf(s.b0, x, *z1);
  *z1 = __builtin_fmaf(s.a1, y, __builtin_fmaf(s.b1, x, *z2));
  *z2 = __builtin_fmaf(s.a2, y, s.b2 * x);
  return y;
}

__attribute__((noinline)) void filter(float *restrict out, const float *restrict in, Section s,
                                      long channels, long frames) {
  long c = 0;
#ifdef BY_HAND /* Four channels side by side. Each keeps its order of operations. */
  for (; c + 4 <= channels; c += 4) {
    float z1[4] = {0}, z2[4] = {0};
    for (long i = 0; i < frames; i++)
      for (int k = 0; k < 4; k++)
        out[(c + k) * frames + i] = step(s, in[(c + k) * frames + i], &z1[k], &z2[k]);
  }
#endif
  for (; c < channels; c++) {
    float z1 = 0, z2 = 0;
    for (long i = 0; i < frames; i++)
      out[c * frames + i] = step(s, in[c * frames + i], &z1, &z2);
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  Section s = {floats[0], floats[1], floats[2], floats[3] / 2, floats[4] / 4};
  filter(out, floats, s, outer_trips(n / 8), inner_trips(7 * n + 5));
}
