/* Printing: the nearest of 64 palette entries; the search vectorizes well as it is.
 * Unrolling should lose or gain nothing. */
#include "kernel.h"

#define RAMP(a, b) a, a + b, a + 2 * b, a + 3 * b, a + 4 * b, a + 5 * b, a + 6 * b, a + 7 * b
static const int32_t red[64] = {RAMP(3, 31),  RAMP(250, -29), RAMP(17, 13), RAMP(90, 21),
                                RAMP(201, -7), RAMP(44, 27),  RAMP(133, -17), RAMP(9, 35)};
static const int32_t green[64] = {RAMP(240, -33), RAMP(12, 19),  RAMP(77, 23), RAMP(180, -11),
                                  RAMP(5, 29),    RAMP(149, 15), RAMP(61, 7),  RAMP(222, -25)};
static const int32_t blue[64] = {RAMP(100, 11), RAMP(30, 31),   RAMP(255, -36), RAMP(7, 9),
                                 RAMP(66, 26),  RAMP(190, -27), RAMP(211, 6),   RAMP(120, -13)};

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint8_t *pixel = bytes;
  uint8_t *index = out;
  for (int i = 0; i < 8 * n; i++, pixel += 3) {
    int32_t best = INT32_MAX;
    for (int c = 0; c < 64; c++) {
      int32_t r = pixel[0] - red[c], g = pixel[1] - green[c], b = pixel[2] - blue[c];
      int32_t key = (r * r + g * g + b * b) << 6 | c;
      best = key < best ? key : best;
    }
    index[i] = best & 63;
  }
}
