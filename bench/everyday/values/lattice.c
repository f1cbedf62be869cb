/* A speech coder's lattice filter. Only a run shows that it has eight stages. */
#include "kernel.h"
#include "trips.h"

static inline __attribute__((always_inline)) void analyze(int16_t *restrict y, int16_t *restrict state, const int16_t *x, const int16_t *k, int count, int stages) {
  for (int i = 0; i < count; i++) {
    int16_t forward = x[i], backward = x[i];
    for (int s = 0; s < stages; s++) {
      int16_t earlier = state[s];
      state[s] = backward;
      backward = earlier + (k[s] * forward >> 15);
      forward += k[s] * earlier >> 15;
    }
    y[i] = forward;
  }
}

__attribute__((noinline)) void lattice(int16_t *restrict y, int16_t *restrict state, const int16_t *x, const int16_t *k, int count, int stages) {
#ifdef BY_HAND /* A copy for the usual count. */
  if (stages == 8)
    return analyze(y, state, x, k, count, 8);
#endif
  analyze(y, state, x, k, count, stages);
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  int16_t state[8] = {0};
  lattice(out, state, (const int16_t *)bytes + 8, bytes, outer_trips(8 * n), inner_trips(n / 8));
}
