/* Statistics: histograms of fixed-size pages, bound by stores at data-dependent places.
 * Unrolling should lose or gain nothing. */
#include "kernel.h"

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint8_t *page = bytes;
  uint16_t *counts = out;
  for (int p = 0; p < n / 4; p++, page += 512, counts += 256) {
    for (int i = 0; i < 256; i++)
      counts[i] = 0;
    for (int i = 0; i < 512; i++)
      counts[page[i]]++;
  }
}
