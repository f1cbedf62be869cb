/* Monitoring: medians of 31 samples by insertion, whose branches depend on the data.
 * Unrolling should lose or gain nothing. */
#include "kernel.h"

enum { SAMPLES = 31 };

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint16_t *latency = bytes;
  uint16_t *median = out;
  for (int window = 0; window < n; window++) {
    uint16_t sorted[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
      uint16_t sample = latency[window * SAMPLES + i];
      int j = i;
      for (; j > 0 && sorted[j - 1] > sample; j--)
        sorted[j] = sorted[j - 1];
      sorted[j] = sample;
    }
    median[window] = sorted[SAMPLES / 2];
  }
}
