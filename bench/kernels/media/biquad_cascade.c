/* Audio: twelve second-order sections whose state lives behind a pointer.
 * Unroll-sensitive. */
#include "kernel.h"

static const float sections[12][5] = {
  {0.20f, 0.4f, 0.20f, -0.50f, 0.10f},
  {0.21f, 0.0f, 0.19f, -0.47f, 0.11f},
  {0.22f, -0.4f, 0.18f, -0.44f, 0.12f},
  {0.23f, 0.4f, 0.17f, -0.41f, 0.13f},
  {0.24f, 0.0f, 0.16f, -0.38f, 0.14f},
  {0.25f, -0.4f, 0.15f, -0.35f, 0.15f},
  {0.26f, 0.4f, 0.14f, -0.32f, 0.16f},
  {0.27f, 0.0f, 0.13f, -0.29f, 0.17f},
  {0.28f, -0.4f, 0.12f, -0.26f, 0.18f},
  {0.29f, 0.4f, 0.11f, -0.23f, 0.19f},
  {0.30f, 0.0f, 0.10f, -0.20f, 0.20f},
  {0.31f, -0.4f, 0.09f, -0.17f, 0.21f},
};
struct filter { float z1[12], z2[12]; };

void run(struct filter *restrict f, float *restrict y, const float *restrict x, int count) {
  for (int t = 0; t < count; t++) {
    float v = x[t];
    for (int s = 0; s < 12; s++) {
      const float *c = sections[s];
      float w = c[0] * v + f->z1[s];
      f->z1[s] = c[1] * v - c[3] * w + f->z2[s];
      f->z2[s] = c[2] * v - c[4] * w;
      v = w;
    }
    y[t] = v;
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  struct filter f = {0};
  run(&f, out, floats, 8 * n);
}
