/* Blends two predictions under a mask, in blocks whose width is known only at run time. */
#include "kernel.h"
#include "trips.h"

static inline void rows(uint8_t *to, long stride, const uint8_t *other, const uint8_t *mask, int width, int height) {
  for (int y = 0; y < height; y++, to += stride, other += width, mask += width)
    for (int x = 0; x < width; x++)
      to[x] = (to[x] * (64 - mask[x]) + other[x] * mask[x] + 32) >> 6;
}

#ifdef BY_HAND /* One copy for each usual width, and a promise that nothing overlaps. */
__attribute__((noinline)) void blend(uint8_t *restrict to, long stride, const uint8_t *other, const uint8_t *mask,
                                     int width, int height) {
  if (width == 4)
    rows(to, stride, other, mask, 4, height);
  else if (width == 8)
    rows(to, stride, other, mask, 8, height);
  else if (width == 16)
    rows(to, stride, other, mask, 16, height);
  else
    rows(to, stride, other, mask, width, height);
}
#else
__attribute__((noinline)) void blend(uint8_t *to, long stride, const uint8_t *other, const uint8_t *mask, int width,
                                     int height) {
  rows(to, stride, other, mask, width, height);
}
#endif

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint8_t *in = bytes;
  for (int i = 0; i < n; i++)
    blend((uint8_t *)out + 16 * i, 17 * n, in + 64 * i, in + 9000, inner_trips(4 << i % 3), outer_trips(n / 8));
}
