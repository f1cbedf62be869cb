/* Resampling: each output has its own phase, and interpolates its taps from a finer table. */
#include "kernel.h"
#include "trips.h"

struct resampler {
  const float *table;
  int taps, spacing;
  uint32_t position, step;
};

static inline double tap(const float *entry, double fraction) {
  return entry[0] + fraction * (entry[1] - entry[0]);
}

__attribute__((noinline)) void resample(struct resampler *r, float *out, const float *in,
                                        long count) {
  long i = 0;
#ifdef BY_HAND /* Four outputs side by side. */
  for (; i + 4 <= count; i += 4) {
    const float *x[4], *table[4];
    double fraction[4], sum[4] = {0};
    for (int l = 0; l < 4; l++, r->position += r->step) {
      uint32_t phase = (r->position & 0xffff) * r->spacing;
      x[l] = in + (r->position >> 16), table[l] = r->table + (phase >> 16);
      fraction[l] = (phase & 0xffff) / 65536.0;
    }
    for (long k = 0; k < r->taps; k++)
#pragma unroll
      for (int l = 0; l < 4; l++)
        sum[l] += tap(table[l] + k * r->spacing, fraction[l]) * x[l][k];
    for (int l = 0; l < 4; l++)
      out[i + l] = (float)sum[l];
  }
#endif
  for (; i < count; i++, r->position += r->step) {
    uint32_t phase = (r->position & 0xffff) * r->spacing;
    const float *x = in + (r->position >> 16), *entry = r->table + (phase >> 16);
    double fraction = (phase & 0xffff) / 65536.0, sum = 0;
    for (int k = 0; k < r->taps; k++, entry += r->spacing)
      sum += tap(entry, fraction) * x[k];
    out[i] = (float)sum;
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  struct resampler r = {floats + 8192, inner_trips(n + 28), n / 2, 0, 71331};
  resample(&r, out, floats, outer_trips(4 * n + 1));
}
