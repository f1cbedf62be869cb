/* Firmware: a fixed-point rotation in 24 steps, with a table of angles.
 * Unroll-sensitive. */
#include "kernel.h"

static const int32_t angles[24] = {
  210828714, 124459457, 65760959, 33381290, 16755422, 8385879, 4193963, 2097109,
  1048571, 524287, 262144, 131072, 65536, 32768, 16384, 8192,
  4096, 2048, 1024, 512, 256, 128, 64, 32,
};

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const int16_t *phase = bytes;
  int32_t *result = out;
  for (int t = 0; t < 8 * n; t++) {
    int32_t x = 163008218, y = 0, z = phase[t] * 8192;
    for (int i = 0; i < 24; i++) {
      int32_t dx = y >> i, dy = x >> i;
      if (z >= 0) x -= dx, y += dy, z -= angles[i];
      else x += dx, y -= dy, z += angles[i];
    }
    result[2 * t] = x, result[2 * t + 1] = y;
  }
}
