/* Interleaves planes of samples. Only a run shows that there are two. */
#include "kernel.h"
#include "trips.h"

static inline __attribute__((always_inline)) void weave(int16_t *y, const int32_t *const *planes, int frames, int channels) {
  for (int f = 0; f < frames; f++)
    for (int c = 0; c < channels; c++)
      *y++ = planes[c][f] >> 16;
}

__attribute__((noinline)) void interleave(int16_t *y, const int32_t *const *planes, int frames, int channels) {
#ifdef BY_HAND /* A copy for the usual count. */
  if (channels == 2)
    return weave(y, planes, frames, 2);
#endif
  weave(y, planes, frames, channels);
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const int32_t *planes[8];
  for (int c = 0; c < 8; c++)
    planes[c] = (const int32_t *)bytes + 1040 * c;
  interleave(out, planes, outer_trips(16 * n), inner_trips(n / 32));
}
