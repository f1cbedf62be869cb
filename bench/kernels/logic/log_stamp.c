/* Logging: formats time stamps by walking a constant picture string.
 * Unroll-sensitive. */
#include "kernel.h"

struct stamp { uint8_t year, month, day, hour, minute, second; };

static char *two_digits(char *to, unsigned value) {
  *to++ = '0' + value / 10 % 10;
  *to++ = '0' + value % 10;
  return to;
}

static char *format(char *to, const char *picture, const struct stamp *s) {
  for (; *picture; picture++)
    switch (*picture) {
    case 'y': to = two_digits(to, s->year); break;
    case 'm': to = two_digits(to, s->month); break;
    case 'd': to = two_digits(to, s->day); break;
    case 'H': to = two_digits(to, s->hour); break;
    case 'M': to = two_digits(to, s->minute); break;
    case 'S': to = two_digits(to, s->second); break;
    default: *to++ = *picture;
    }
  return to;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const struct stamp *stamps = bytes;
  char *line = out;
  for (int i = 0; i < 8 * n; i++)
    line = format(line, "[20y-m-dTH:M:SZ] ", &stamps[i]);
}
