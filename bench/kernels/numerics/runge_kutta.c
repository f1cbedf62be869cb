/* Differential equations: one Cash-Karp step of an ensemble of oscillators.
 * Unroll-sensitive. */
#include "kernel.h"

enum { STAGES = 6, DIM = 2 };
static const float a[STAGES][STAGES] = {
    {0},
    {1.f / 5},
    {3.f / 40, 9.f / 40},
    {3.f / 10, -9.f / 10, 6.f / 5},
    {-11.f / 54, 5.f / 2, -70.f / 27, 35.f / 27},
    {1631.f / 55296, 175.f / 512, 575.f / 13824, 44275.f / 110592, 253.f / 4096},
};
static const float b[STAGES] = {37.f / 378, 0, 250.f / 621, 125.f / 594, 0, 512.f / 1771};

static void van_der_pol(const float *y, float *slope) {
  slope[0] = y[1];
  slope[1] = 1.5f * (1 - y[0] * y[0]) * y[1] - y[0];
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const float h = 0.05f;
  float *next = out;
  int count = 16 * n;
  for (int m = 0; m < count; m++) {
    float k[STAGES][DIM];
    for (int s = 0; s < STAGES; s++) {
      float y[DIM];
      for (int d = 0; d < DIM; d++) {
        y[d] = floats[d * count + m];
        for (int j = 0; j < s; j++)
          y[d] += h * a[s][j] * k[j][d];
      }
      van_der_pol(y, k[s]);
    }
    for (int d = 0; d < DIM; d++) {
      float y = floats[d * count + m];
      for (int s = 0; s < STAGES; s++)
        y += h * b[s] * k[s][d];
      next[d * count + m] = y;
    }
  }
}
