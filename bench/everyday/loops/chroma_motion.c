/* Interpolates a chroma block 8 pixels wide between four neighbours. */
#include "kernel.h"
#include "trips.h"

#ifdef BY_HAND /* A promise that nothing overlaps, and sums in the 16 bits that they need. */
#define APART restrict
typedef uint16_t sum;
#else
#define APART
typedef int sum;
#endif

__attribute__((noinline)) void interpolate(uint8_t *APART to, const uint8_t *from, long stride, int height, int dx,
                                           int dy) {
  int a = (8 - dx) * (8 - dy), b = dx * (8 - dy), c = (8 - dx) * dy, d = dx * dy;
  for (int y = 0; y < height; y++, to += stride, from += stride)
    for (int x = 0; x < 8; x++)
      to[x] = (sum)(a * from[x] + b * from[x + 1] + c * from[x + stride] + d * from[x + stride + 1] + 32) >> 6;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  for (int i = 0; i < n; i++)
    interpolate((uint8_t *)out + 8 * i, (const uint8_t *)bytes + 3 * i, 9 * n, outer_trips(n / 8), i % 8, i / 8);
}
