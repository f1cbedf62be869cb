/* Mapping: 30-bit geohashes by repeated bisection of a local array of ranges.
 * Unroll-sensitive. */
#include "kernel.h"

static uint32_t geohash(float longitude, float latitude) {
  float point[2] = {longitude, latitude};
  float low[2] = {-180, -90}, high[2] = {180, 90};
  uint32_t hash = 0;
  for (int bit = 0; bit < 30; bit++) {
    int axis = bit % 2;
    float middle = (low[axis] + high[axis]) / 2;
    int upper = point[axis] >= middle;
    hash = hash << 1 | upper;
    low[axis] = upper ? middle : low[axis];
    high[axis] = upper ? high[axis] : middle;
  }
  return hash;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  uint32_t *hashes = out;
  for (int i = 0; i < 8 * n; i++)
    hashes[i] = geohash(180 * floats[2 * i], 90 * floats[2 * i + 1]);
}
