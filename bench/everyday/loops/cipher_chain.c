/* Mixes a block of 16 bytes with the one before it, as the chaining modes of a cipher do. */
#include "kernel.h"

#ifdef BY_HAND /* A promise that nothing overlaps. */
#define APART restrict
#else
#define APART
#endif

__attribute__((noinline)) void mix(uint8_t *APART to, const uint8_t *plain, const uint8_t *chain) {
  for (int i = 0; i < 16; i++)
    to[i] = plain[i] ^ chain[i];
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  for (int i = 0; i < 4 * n; i++)
    mix((uint8_t *)out + 16 * i + 16, (const uint8_t *)bytes + 16 * i, (uint8_t *)out + 16 * i);
}
