/* A block cipher's reference code: one routine picks bits by each of its tables. */
#include "by_hand.h"
#include "kernel.h"

static const uint8_t spread[24] = {15, 0, 1, 2, 3, 4, 3, 4, 5, 6, 7, 8, 7, 8, 9, 10, 11, 12, 11, 12, 13, 14, 15, 0};
static const uint8_t mix[16] = {9, 17, 23, 1, 13, 20, 2, 18, 6, 12, 22, 4, 8, 14, 0, 10};

ROUTINE uint32_t permute(uint32_t word, const uint8_t *table, int count) {
  uint32_t result = 0;
  UNROLL for (int i = 0; i < count; i++)
    result |= (word >> table[i] & 1) << i;
  return result;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint32_t *words = bytes;
  uint32_t state = 0;
  for (int i = 0; i < 4 * n; i++)
    ((uint32_t *)out)[i] = state = permute(permute(state, spread, 24) ^ words[i], mix, 16);
}
