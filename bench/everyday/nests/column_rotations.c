/* Eigenvectors: a sweep of plane rotations, each on two neighbouring columns of a matrix. */
#include "kernel.h"
#include "trips.h"
#include <string.h>

struct matrix {
  size_t rows, stride;
  float *data;
};

static inline void rotate(float *pair, float c, float s) {
  float left = pair[0], right = pair[1];
  pair[0] = left * c - right * s;
  pair[1] = left * s + right * c;
}

__attribute__((noinline)) void sweep(struct matrix *m, const float *cosines, const float *sines,
                                     size_t count) {
  size_t i = 0;
#ifdef BY_HAND /* Four rotations for each visit to a row: the shared columns stay in registers. */
  for (; i + 4 <= count; i += 4) {
    float c[4], s[4];
    for (int l = 0; l < 4; l++)
      c[l] = cosines[i + l], s[l] = sines[i + l];
    for (size_t row = 0; row < m->rows; row++)
#pragma unroll
      for (int l = 0; l < 4; l++)
        rotate(&m->data[row * m->stride + i + l], c[l], s[l]);
  }
#endif
  for (; i < count; i++) {
    float c = cosines[i], s = sines[i];
    for (size_t row = 0; row < m->rows; row++)
      rotate(&m->data[row * m->stride + i], c, s);
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  size_t count = outer_trips(n + 26);
  struct matrix m = {inner_trips(n + 27), count + 1, out};
  memcpy(out, floats, sizeof(float) * m.rows * m.stride);
  sweep(&m, floats + 9000, floats + 9100, count);
}
