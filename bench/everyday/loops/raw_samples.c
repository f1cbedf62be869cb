/* Unpacks the 12-bit samples of a camera sensor. */
#include "kernel.h"
#include "trips.h"

static inline uint16_t sample(const uint8_t *packed, size_t bit) {
  uint16_t word;
  __builtin_memcpy(&word, packed + bit / 8, 2);
  return word >> bit % 8 & 0xfff;
}

__attribute__((noinline)) void unpack(uint16_t *to, const uint8_t *packed, size_t count) {
  size_t i = 0;
#ifdef BY_HAND /* Eight samples fill twelve bytes. */
  for (const uint8_t *p = packed; i + 8 <= count; i += 8, p += 12)
    for (size_t k = 0; k < 8; k++)
      to[i + k] = sample(p, 12 * k);
#endif
  for (; i < count; i++)
    to[i] = sample(packed, 12 * i);
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  unpack(out, bytes, inner_trips(60 * n + 1));
}
