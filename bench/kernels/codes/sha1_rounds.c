/* Hashing: an 80-word schedule in a local array, then 80 rounds that rotate five variables.
 * Unroll-sensitive. */
#include "kernel.h"

static uint32_t rol(uint32_t x, int s) { return x << s | x >> (32 - s); }
static const uint32_t keys[4] = {0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6};

void compress(uint32_t *h, const uint8_t *p) {
  uint32_t w[80];
  for (int t = 0; t < 16; t++)
    w[t] = (uint32_t)p[4 * t] << 24 | p[4 * t + 1] << 16 | p[4 * t + 2] << 8 | p[4 * t + 3];
  for (int t = 16; t < 80; t++)
    w[t] = rol(w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16], 1);
  uint32_t a = h[0], b = h[1], c = h[2], d = h[3], e = h[4];
  for (int t = 0; t < 80; t++) {
    uint32_t f = t < 20 ? (b & c) | (~b & d) : t < 40 || t >= 60 ? b ^ c ^ d : (b & c) | (b & d) | (c & d);
    uint32_t next = rol(a, 5) + f + e + w[t] + keys[t / 20];
    e = d, d = c, c = rol(b, 30), b = a, a = next;
  }
  h[0] += a, h[1] += b, h[2] += c, h[3] += d, h[4] += e;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  for (int i = 0; i < n; i++)
    compress(out, (const uint8_t *)bytes + 64 * i);
}
