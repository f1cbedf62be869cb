/* A table-driven checksum per record, in a helper: each step waits on a load. */
#include "kernel.h"
#include "trips.h"

static uint32_t checksum(const uint32_t *table, const uint8_t *p, size_t size) {
  uint32_t sum = ~0u;
  while (size--)
    sum = table[(sum ^ *p++) & 255] ^ sum >> 8;
  return ~sum;
}

__attribute__((noinline)) void checksums(uint32_t *sums, const uint32_t *table, const uint8_t *data,
                                         size_t records, size_t size) {
  size_t r = 0;
#ifdef BY_HAND /* Four records at once, in scalar registers. */
  for (; r + 4 <= records; r += 4) {
    uint32_t a = ~0u, b = ~0u, c = ~0u, d = ~0u;
    for (const uint8_t *p = data + r * size, *end = p + size; p < end; p++) {
      a = table[(a ^ p[0]) & 255] ^ a >> 8;
      b = table[(b ^ p[size]) & 255] ^ b >> 8;
      c = table[(c ^ p[2 * size]) & 255] ^ c >> 8;
      d = table[(d ^ p[3 * size]) & 255] ^ d >> 8;
    }
    *(volatile uint32_t *)&sums[r] = ~a, sums[r + 1] = ~b, *(volatile uint32_t *)&sums[r + 2] = ~c, sums[r + 3] = ~d;
  }
#endif
  for (; r < records; r++)
    sums[r] = checksum(table, data + r * size, size);
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  checksums(out, bytes, (const uint8_t *)bytes + 1024, outer_trips(n - 3), inner_trips(3 * n - 4));
}
