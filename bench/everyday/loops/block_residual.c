/* Adds a residual to 8 by 8 pixels and clips them, as a video decoder does after its transform. */
#include "kernel.h"

#ifdef BY_HAND /* A promise that nothing overlaps. */
#define APART restrict
#else
#define APART
#endif

__attribute__((noinline)) void reconstruct(uint8_t *APART to, const uint8_t *predicted, const int16_t *residual,
                                           long stride) {
  for (int y = 0; y < 8; y++, to += stride, predicted += stride, residual += 8)
    for (int x = 0; x < 8; x++) {
      int value = predicted[x] + (residual[x] >> 6);
      to[x] = value < 0 ? 0 : value > 255 ? 255 : value;
    }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  for (int i = 0; i < n; i++)
    reconstruct((uint8_t *)out + 8 * i, (const uint8_t *)bytes + i, (const int16_t *)bytes + 64 * i, 9 * n);
}
