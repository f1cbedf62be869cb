/* Noise shaping: each candidate state runs its own fixed-point chain of all-pass sections. */
#include "kernel.h"
#include "trips.h"

struct state {
  int32_t delay[25], input, feedback;
};

static inline int32_t scale(int32_t x, int16_t gain) { return (int32_t)((int64_t)x * gain >> 16); }

static inline void section(int32_t *delay, int16_t warp, int16_t weight, int32_t *signal,
                           int32_t *sum) {
  int32_t next = delay[0] + scale(delay[1] - *signal, warp);
  delay[0] = *signal;
  *sum += scale(*signal, weight);
  *signal = next;
}

__attribute__((noinline)) void shape(struct state *states, int count, const int16_t *weights,
                                     int order, int16_t warp) {
  int k = 0;
#ifdef BY_HAND /* Four chains side by side. */
  for (; k + 4 <= count; k += 4) {
    int32_t signal[4], sum[4] = {0};
    for (int l = 0; l < 4; l++)
      signal[l] = states[k + l].input;
    for (int j = 0; j < order; j++)
#pragma unroll
      for (int l = 0; l < 4; l++)
        section(&states[k + l].delay[j], warp, weights[j], &signal[l], &sum[l]);
    for (int l = 0; l < 4; l++)
      states[k + l].feedback = sum[l];
  }
#endif
  for (; k < count; k++) {
    int32_t signal = states[k].input, sum = 0;
    for (int j = 0; j < order; j++)
      section(&states[k].delay[j], warp, weights[j], &signal, &sum);
    states[k].feedback = sum;
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  struct state *states = out;
  const int16_t *samples = bytes;
  int count = outer_trips(n / 16), order = inner_trips(n - 40);
  for (int i = 0; i < n; i++) {
    for (int k = 0; k < count; k++)
      states[k].input = *samples++;
    shape(states, count, (const int16_t *)bytes + 1024, order, 250 * n);
  }
}
