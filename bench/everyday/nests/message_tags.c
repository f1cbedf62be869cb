/* Authentication: a polynomial over each message's words, modulo 2^31 - 1, by a walking pointer. */
#include "kernel.h"
#include "trips.h"

static inline uint64_t absorb(uint64_t tag, uint32_t word, uint32_t key) {
  uint64_t product = tag * key + word;
  product = (product & 0x7fffffff) + (product >> 31);
  return (product & 0x7fffffff) + (product >> 31);
}

__attribute__((noinline)) void authenticate(uint32_t *tags, const uint32_t *words, size_t messages,
                                            size_t length, uint32_t key) {
#ifdef BY_HAND /* Four messages side by side. */
  for (; messages >= 4; messages -= 4, words += 4 * length) {
    uint64_t tag[4] = {0};
    for (size_t i = 0; i < length; i++)
#pragma unroll
      for (size_t l = 0; l < 4; l++)
        tag[l] = absorb(tag[l], words[l * length + i], key);
    for (size_t l = 0; l < 4; l++)
      *tags++ = (uint32_t)tag[l];
  }
#endif
  while (messages--) {
    uint64_t tag = 0;
    for (const uint32_t *end = words + length; words != end; words++)
      tag = absorb(tag, *words, key);
    *tags++ = (uint32_t)tag;
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  authenticate(out, bytes, outer_trips(n / 2 + 1), inner_trips(2 * n - 3), 0x1234567u * n);
}
