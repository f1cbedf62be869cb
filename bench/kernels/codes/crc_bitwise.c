/* Firmware: the check value of each 8-byte frame, one bit at a time.
 * Unroll-sensitive. */
#include "kernel.h"

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint8_t *frames = bytes;
  uint16_t *checks = out;
  for (int frame = 0; frame < 4 * n; frame++) {
    uint16_t crc = 0xffff;
    for (int i = 0; i < 8; i++) {
      crc ^= frames[8 * frame + i];
      for (int bit = 0; bit < 8; bit++)
        crc = crc & 1 ? crc >> 1 ^ 0xa001 : crc >> 1;
    }
    checks[frame] = crc;
  }
}
