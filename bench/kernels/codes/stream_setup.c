/* Ciphers: a 256-step key schedule whose indices depend on the key.
 * Unrolling should lose. */
#include "kernel.h"

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint8_t *key = bytes;
  for (int round = 0; round < n / 8; round++, key += 16) {
    uint8_t s[256], j = 0;
    for (int i = 0; i < 256; i++)
      s[i] = i;
    for (int i = 0; i < 256; i++) {
      uint8_t held = s[i];
      j += held + key[i % 16];
      s[i] = s[j], s[j] = held;
    }
    for (int i = 0; i < 256; i++)
      ((uint8_t *)out)[256 * round + i] = s[i];
  }
}
