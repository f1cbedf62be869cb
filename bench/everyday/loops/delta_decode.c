/* Restores sorted identifiers from their differences. */
#include "kernel.h"
#include "trips.h"

__attribute__((noinline)) void restore(uint32_t *ids, const uint32_t *gaps, size_t count, uint32_t id) {
  size_t i = 0;
#ifdef BY_HAND /* A scan of four in two shifted additions. */
  typedef uint32_t four __attribute__((vector_size(16), aligned(4)));
  four last = {id, id, id, id};
  for (; i + 4 <= count; i += 4) {
    four sums = *(const four *)(gaps + i);
    sums += __builtin_shufflevector((four){0}, sums, 0, 4, 5, 6);
    sums += __builtin_shufflevector((four){0}, sums, 0, 1, 4, 5);
    *(four *)(ids + i) = sums + last;
    last += __builtin_shufflevector(sums, sums, 3, 3, 3, 3);
  }
  id = last[0];
#endif
  for (; i < count; i++)
    ids[i] = id += gaps[i];
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  restore(out, bytes, inner_trips(30 * n + 1), n);
}
