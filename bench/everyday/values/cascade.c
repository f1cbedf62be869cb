/* Second-order sections in a row. Only a run shows that there are two. */
#include "kernel.h"
#include "trips.h"

struct sections { int count; float b[8][3], a[8][2], state[8][2]; };

static inline __attribute__((always_inline)) void run(float *restrict y, const float *x, int count, struct sections *restrict f, int sections) {
  for (int i = 0; i < count; i++) {
    float value = x[i];
    for (int s = 0; s < sections; s++) {
      float result = f->b[s][0] * value + f->state[s][0];
      f->state[s][0] = f->b[s][1] * value + f->state[s][1] - f->a[s][0] * result;
      f->state[s][1] = f->b[s][2] * value - f->a[s][1] * result;
      value = result;
    }
    y[i] = value;
  }
}

__attribute__((noinline)) void cascade(float *restrict y, const float *x, int count, struct sections *restrict f) {
#ifdef BY_HAND /* A copy for the usual count. */
  if (f->count == 2)
    return run(y, x, count, f, 2);
#endif
  run(y, x, count, f, f->count);
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  struct sections filter = {inner_trips(n / 32)};
  for (int s = 0; s < 8; s++)
    for (int k = 0; k < 3; k++)
      filter.b[s][k] = filter.a[s][k / 2] = floats[3 * s + k] / 4;
  cascade(out, floats, outer_trips(16 * n), &filter);
}
