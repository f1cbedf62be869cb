/* Vehicle numbers: validates 17-character codes by their weighted check digit.
 * Unroll-sensitive. */
#include "kernel.h"

enum { LENGTH = 17, CHECK_POSITION = 8 };
static const int weight[LENGTH] = {8, 7, 6, 5, 4, 3, 2, 10, 0, 9, 8, 7, 6, 5, 4, 3, 2};

static int value_of(unsigned char c) { return c >= 'A' ? (c - 'A') % 9 + 1 : c & 15; }

static int is_valid(const unsigned char *code) {
  int sum = 0;
  for (int i = 0; i < LENGTH; i++)
    sum += weight[i] * value_of(code[i]);
  return sum % 11 == value_of(code[CHECK_POSITION]);
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const unsigned char *codes = bytes;
  uint8_t *valid = out;
  for (int i = 0; i < 16 * n; i++)
    valid[i] = is_valid(codes + i * LENGTH);
}
