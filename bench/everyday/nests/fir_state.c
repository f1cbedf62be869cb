/* A filter whose taps and length live in a struct. */
#include "kernel.h"
#include "trips.h"

struct fir { const float *taps; unsigned length; };

__attribute__((noinline)) void filter(const struct fir *f, float *y, const float *x, unsigned count) {
  unsigned i = 0;
#ifdef BY_HAND /* Vectors run across outputs, so each output's sum keeps its order. */
  for (; i + 32 <= count; i += 32) {
    float sum[32] = {0};
    for (size_t k = 0; k < f->length; k++)
#pragma unroll
      for (size_t l = 0; l < 32; l++)
        sum[l] += f->taps[k] * x[i + l + k];
    for (size_t l = 0; l < 32; l++)
      y[i + l] = sum[l];
  }
#endif
  for (; i < count; i++) {
    float sum = 0;
    for (unsigned k = 0; k < f->length; k++)
      sum += f->taps[k] * x[i + k];
    y[i] = sum;
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  filter(&(struct fir){floats, inner_trips(n - 17)}, out, floats + n, outer_trips(15 * n + 3));
}
