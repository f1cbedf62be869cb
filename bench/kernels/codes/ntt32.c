/* Cryptography: a number-theoretic transform in place, with strides that halve.
 * Unroll-sensitive. */
#include "kernel.h"

static const int16_t roots[32] = {
  1, 1729, 2580, 3289, 2642, 630, 1897, 848, 1062, 1919, 193, 797,
  2786, 3260, 569, 1746, 296, 2447, 1339, 1476, 3046, 56, 2240, 1333,
  1426, 2094, 535, 2882, 2393, 2879, 1974, 821,
};

void forward(int16_t *r) {
  int next = 1;
  for (int half = 16; half >= 1; half >>= 1)
    for (int start = 0; start < 32; start += 2 * half) {
      int32_t root = roots[next++];
      for (int j = start; j < start + half; j++) {
        int32_t product = root * r[j + half];
        int16_t t = (product - (int16_t)(product * -3327u) * 3329) >> 16;
        r[j + half] = r[j] - t;
        r[j] += t;
      }
    }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  int16_t *r = out;
  for (int i = 0; i < 32 * n; i++)
    r[i] = ((const uint8_t *)bytes)[i];
  for (int i = 0; i < n; i++)
    forward(r + 32 * i);
}
