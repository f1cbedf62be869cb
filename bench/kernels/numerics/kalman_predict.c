/* Tracking: a constant-acceleration Kalman prediction, with state behind a pointer.
 * Unroll-sensitive. */
#include "kernel.h"

#include <string.h>

#define DT 0.02f
enum { N = 6 };
struct track { float x[N], p[N][N]; };

static const float f[N][N] = {
    {1, DT, DT * DT / 2, 0, 0, 0}, {0, 1, DT, 0, 0, 0}, {0, 0, 1, 0, 0, 0},
    {0, 0, 0, 1, DT, DT * DT / 2}, {0, 0, 0, 0, 1, DT}, {0, 0, 0, 0, 0, 1},
};
static const float noise[N] = {0.01f, 0.1f, 1, 0.01f, 0.1f, 1};

void predict(struct track *track) {
  float x[N] = {0}, fp[N][N] = {{0}};
  for (int i = 0; i < N; i++)
    for (int k = 0; k < N; k++) {
      if (f[i][k] == 0)
        continue;
      x[i] += f[i][k] * track->x[k];
      for (int j = 0; j < N; j++)
        fp[i][j] += f[i][k] * track->p[k][j];
    }
  for (int i = 0; i < N; i++) {
    track->x[i] = x[i];
    for (int j = 0; j < N; j++) {
      float sum = i == j ? noise[i] : 0;
      for (int k = 0; k < N; k++)
        if (f[j][k] != 0)
          sum += fp[i][k] * f[j][k];
      track->p[i][j] = sum;
    }
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  struct track *tracks = out;
  memcpy(tracks, floats, 2 * n * sizeof *tracks);
  for (int t = 0; t < 2 * n; t++)
    predict(&tracks[t]);
}
