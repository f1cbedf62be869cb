/* Databases: Bloom filter probes with constant seeds, which mostly stop at the first or second.
 * Unrolling should lose or gain nothing. */
#include "kernel.h"

static const uint32_t seeds[16] = {
    0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31,
    0x1b873593, 0xcc9e2d51, 0x85ebca6b, 0xc2b2ae35, 0x27d4eb2f, 0x165667b1, 0x9e3779b1, 0x7feb352d};

static uint32_t hash(const uint8_t *key, int length, uint32_t seed) {
  uint32_t h = seed;
  for (int i = 0; i < length; i++)
    h = (h ^ key[i]) * 16777619u;
  return h ^ h >> 15;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint8_t *filter = bytes, *keys = filter + 4096;
  uint8_t *probes = out;
  for (int k = 0; k < 8 * n; k++) {
    int i = 0;
    for (; i < 16; i++) {
      uint32_t bit = hash(keys + 16 * k, n / 6, seeds[i]) % 32768;
      if (!(filter[bit / 8] >> bit % 8 & 1))
        break;
    }
    probes[k] = i;
  }
}
