/* Ciphers: 16 rounds of look-ups in tables that the key has filled.
 * Unrolling should lose. */
#include "kernel.h"

struct key { uint32_t rounds[18], boxes[4][256]; };

uint64_t encrypt(const struct key *key, uint32_t left, uint32_t right) {
  for (int i = 0; i < 16; i++) {
    left ^= key->rounds[i];
    uint32_t f = key->boxes[0][left >> 24] + key->boxes[1][left >> 16 & 255];
    f = (f ^ key->boxes[2][left >> 8 & 255]) + key->boxes[3][left & 255];
    uint32_t swapped = right ^ f;
    right = left, left = swapped;
  }
  return (uint64_t)(right ^ key->rounds[17]) << 32 | (left ^ key->rounds[16]);
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint32_t *words = (const uint32_t *)bytes + 2048;
  for (int i = 0; i < 4 * n; i++)
    ((uint64_t *)out)[i] = encrypt(bytes, words[2 * i], words[2 * i + 1]);
}
