/* Satellite navigation: shift registers behind a pointer, with zero-terminated tap lists.
 * Unroll-sensitive. */
#include "kernel.h"

struct generator { uint32_t reg[2]; };
static const uint8_t feedback[2][7] = {{3, 10}, {2, 3, 6, 8, 9, 10}};
static const uint8_t output[2][7] = {{10}, {2, 6}};

static unsigned tap_parity(uint32_t reg, const uint8_t *taps) {
  unsigned parity = 0;
  while (*taps)
    parity ^= reg >> (*taps++ - 1);
  return parity & 1;
}

uint8_t next_chips(struct generator *g) {
  uint8_t chips = 0;
  for (int bit = 0; bit < 8; bit++)
    for (int r = 0; r < 2; r++) {
      chips ^= tap_parity(g->reg[r], output[r]) << bit;
      g->reg[r] = g->reg[r] << 1 | tap_parity(g->reg[r], feedback[r]);
    }
  return chips;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint8_t *received = bytes;
  uint8_t *despread = out;
  struct generator g = {{0x3ff, 0x3ff}};
  for (int i = 0; i < 4 * n; i++)
    despread[i] = received[i] ^ next_chips(&g);
}
