/* Undoes an image row's prediction from the left. Only a run shows that a pixel has four bytes. */
#include "kernel.h"
#include "trips.h"

static inline __attribute__((always_inline)) void restore(uint8_t *restrict row, const uint8_t *deltas, const uint8_t *above, int width, int size) {
  for (int x = 1; x < width; x++)
    for (int b = 0; b < size; b++)
      row[x * size + b] = deltas[x * size + b] + ((row[(x - 1) * size + b] + above[x * size + b]) >> 1);
}

__attribute__((noinline)) void row_filter(uint8_t *restrict row, const uint8_t *deltas, const uint8_t *above, int width, int size) {
#ifdef BY_HAND /* A copy for the usual count. */
  if (size == 4)
    return restore(row, deltas, above, width, 4);
#endif
  restore(row, deltas, above, width, size);
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  row_filter(out, bytes, (const uint8_t *)bytes + 8448, outer_trips(16 * n), inner_trips(n / 16));
}
