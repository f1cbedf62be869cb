/* Sensors: bisects a calibration table at indices that depend on the data.
 * Unrolling should lose or gain nothing. */
#include "kernel.h"

static const uint16_t reading_at[33] = {
    0,    41,   97,   170,  262,  375,  511,  668,  845,  1039, 1246,
    1461, 1679, 1895, 2105, 2305, 2492, 2665, 2823, 2966, 3094, 3208,
    3309, 3398, 3477, 3546, 3607, 3661, 3708, 3750, 3787, 3820, 4096};

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint16_t *adc = bytes;
  int16_t *centidegrees = out;
  for (int i = 0; i < 16 * n; i++) {
    int reading = adc[i] & 4095, low = 0, high = 32;
    while (high - low > 1) {
      int middle = (low + high) / 2;
      if (reading_at[middle] <= reading)
        low = middle;
      else
        high = middle;
    }
    int span = reading_at[high] - reading_at[low];
    centidegrees[i] = -4000 + 500 * low + 500 * (reading - reading_at[low]) / span;
  }
}
