/* Vector quantization in fixed point: short weighted distances, then a running minimum. */
#include "kernel.h"
#include "trips.h"

struct codebook {
  const int16_t *entries;
  int count, size;
};
struct choice {
  int32_t distance, index;
};

static inline int32_t term(int16_t x, int16_t entry, int16_t weight) {
  int16_t error = (int16_t)((x - entry) * weight >> 16);
  return error * error >> 4;
}

__attribute__((noinline)) struct choice quantize(const struct codebook *book, const int16_t *x,
                                                 const int16_t *weights) {
  struct choice best = {INT32_MAX, 0};
  const int16_t *entry = book->entries;
  int e = 0;
#ifdef BY_HAND /* Four entries share each target and weight; the comparisons stay in order. */
  for (; e + 4 <= book->count; e += 4, entry += 4 * book->size) {
    int32_t distance[4] = {0};
    for (long k = 0; k < book->size; k++)
#pragma unroll
      for (long l = 0; l < 4; l++)
        distance[l] += term(x[k], entry[l * book->size + k], weights[k]);
    for (int l = 0; l < 4; l++)
      if (distance[l] < best.distance)
        best = (struct choice){distance[l], e + l};
  }
#endif
  for (; e < book->count; e++) {
    int32_t distance = 0;
    for (int k = 0; k < book->size; k++)
      distance += term(x[k], *entry++, weights[k]);
    if (distance < best.distance)
      best = (struct choice){distance, e};
  }
  return best;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const int16_t *x = bytes;
  struct codebook book = {x + 4 * n, outer_trips(4 * n), inner_trips(n - 54)};
  for (int i = 0; i < 4; i++)
    ((struct choice *)out)[i] = quantize(&book, x + 16 * i, x + 2 * n);
}
