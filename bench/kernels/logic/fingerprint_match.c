/* Search: counts equal bytes of 128-byte sketches, a reduction that vectorizes as it is.
 * Unrolling should lose or gain nothing. */
#include "kernel.h"

enum { SKETCH = 128 };

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint8_t *query = bytes, *sketches = query + SKETCH;
  int *similarity = out;
  for (int s = 0; s < 2 * n; s++) {
    int equal = 0;
    for (int i = 0; i < SKETCH; i++)
      equal += (query[i] >> 5) == (sketches[s * SKETCH + i] >> 5);
    similarity[s] = equal;
  }
}
