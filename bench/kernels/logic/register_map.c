/* Firmware: a frame packed from a table of fields, with a switch on each kind.
 * Unroll-sensitive. */
#include "kernel.h"

enum kind { FLAG, BYTE, BIG16, LITTLE32, PAD };
static const struct { enum kind kind; uint8_t source; } fields[18] = {
  {PAD, 9}, {FLAG, 1}, {PAD, 6}, {BYTE, 2}, {LITTLE32, 8}, {FLAG, 11},
  {BIG16, 10}, {LITTLE32, 9}, {LITTLE32, 11}, {FLAG, 5}, {FLAG, 9}, {BIG16, 7},
  {BYTE, 6}, {BYTE, 9}, {PAD, 0}, {BIG16, 9}, {BIG16, 0}, {BIG16, 1},
};

uint8_t *pack(uint8_t *to, const uint32_t *values) {
  for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
    uint32_t value = values[fields[i].source];
    switch (fields[i].kind) {
    case FLAG: *to++ = value != 0; break;
    case BYTE: *to++ = value; break;
    case BIG16: *to++ = value >> 8, *to++ = value; break;
    case LITTLE32: __builtin_memcpy(to, &value, 4), to += 4; break;
    case PAD: *to++ = 0xff; break;
    }
  }
  return to;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  uint8_t *to = out;
  for (int t = 0; t < 4 * n; t++)
    to = pack(to, (const uint32_t *)bytes + 12 * t);
}
