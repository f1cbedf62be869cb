/* Unpacks groups of small numbers from bytes, as lattice ciphers and column stores do. */
#include "by_hand.h"
#include "kernel.h"

ROUTINE void unpack(uint16_t *restrict numbers, const uint8_t *packed, int groups, int bits) {
  for (int g = 0; g < groups; g++) {
    uint64_t word = 0;
    UNROLL for (int b = 0; b < bits; b++)
      word |= (uint64_t)packed[g * bits + b] << 8 * b;
    for (int i = 0; i < 8; i++)
      numbers[8 * g + i] = word >> i * bits & ((1u << bits) - 1);
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  unpack(out, bytes, 4 * n, 4);
  unpack((uint16_t *)out + 32 * n, bytes, 4 * n, 5);
}
