/* Speech coding: a linear search of 40 thresholds that usually ends early.
 * Unrolling should lose. */
#include "kernel.h"

static const int16_t levels[40] = {
  6, 10, 15, 20, 26, 32, 39, 48, 57, 68, 81, 96,
  115, 137, 163, 196, 235, 283, 342, 414, 503, 612, 747, 913,
  1119, 1374, 1689, 2078, 2561, 3158, 3898, 4816, 5952, 7361, 9107, 11271,
  13954, 17280, 21403, 26516,
};

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const int16_t *samples = bytes;
  for (int t = 0; t < 16 * n; t++) {
    int magnitude = (samples[t] & 0x7fff) >> (samples[t + 1] & 15), level = 0;
    while (level < 40 && magnitude >= levels[level])
      level++;
    ((uint8_t *)out)[t] = level;
  }
}
