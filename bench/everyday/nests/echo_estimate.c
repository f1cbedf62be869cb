/* An echo canceller's fixed-point filter, whose taps are in a struct and are walked backwards. */
#include "kernel.h"
#include "trips.h"

struct canceller {
  const int16_t *taps;
  int length;
};

static inline int16_t subtract(int16_t near, int32_t echo) {
  int32_t clean = near - (echo >> 13);
  return clean < -32768 ? -32768 : clean > 32767 ? 32767 : clean;
}

__attribute__((noinline)) void cancel(const struct canceller *c, int16_t *clean,
                                      const int16_t *near, const int16_t *far, int count) {
  int i = 0;
#ifdef BY_HAND /* Vectors run across samples. */
  for (; i + 32 <= count; i += 32) {
    int32_t echo[32] = {0};
    for (long k = c->length - 1; k >= 0; k--)
#pragma unroll
      for (long l = 0; l < 32; l++)
        echo[l] += c->taps[k] * far[i + l - k] >> 5;
    for (long l = 0; l < 32; l++)
      clean[i + l] = subtract(near[i + l], echo[l]);
  }
#endif
  for (; i < count; i++) {
    int32_t echo = 0;
    for (int k = c->length - 1; k >= 0; k--)
      echo += c->taps[k] * far[i - k] >> 5;
    clean[i] = subtract(near[i], echo);
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const int16_t *x = bytes;
  cancel(&(struct canceller){x, inner_trips(n - 40)}, out, x + n, x + 16 * n,
         outer_trips(5 * n + 3));
}
