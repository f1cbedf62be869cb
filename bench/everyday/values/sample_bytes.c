/* Writes samples as little-endian bytes. Only a run shows that each has two. */
#include "kernel.h"
#include "trips.h"

struct stream { int width; };

static inline __attribute__((always_inline)) void pack(uint8_t *y, const int32_t *x, int count, int width) {
  for (int i = 0; i < count; i++) {
    int32_t sample = x[i];
    for (int b = 0; b < width; b++, sample >>= 8)
      *y++ = sample;
  }
}

__attribute__((noinline)) void sample_bytes(uint8_t *y, const int32_t *x, int count, const struct stream *stream) {
#ifdef BY_HAND /* A copy for the usual count. */
  if (stream->width == 2)
    return pack(y, x, count, 2);
#endif
  pack(y, x, count, stream->width);
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  sample_bytes(out, bytes, outer_trips(32 * n), &(struct stream){inner_trips(n / 32)});
}
