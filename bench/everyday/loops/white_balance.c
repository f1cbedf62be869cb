/* Scales interleaved red, green and blue by a gain each, which a remainder picks. */
#include "kernel.h"
#include "trips.h"

__attribute__((noinline)) void balance(float *to, const float *from, const float *gains, int count) {
  int i = 0;
#ifdef BY_HAND /* Eight pixels fill three vectors. */
  float repeated[24];
  for (int k = 0; k < 24; k++)
    repeated[k] = gains[k % 3];
  for (; i + 24 <= count; i += 24) {
    float scaled[24];
    for (int k = 0; k < 24; k++)
      scaled[k] = from[i + k] * repeated[k];
    __builtin_memcpy(to + i, scaled, sizeof scaled);
  }
#endif
  for (; i < count; i++)
    to[i] = from[i] * gains[i % 3];
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  balance(out, floats + 3, floats, inner_trips(48 * n + 3));
}
