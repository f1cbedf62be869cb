/* Writes 16-bit numbers in decimal, from the last digit on. */
#include "kernel.h"
#include "trips.h"

__attribute__((noinline)) char *write_number(char *end, uint16_t number) {
#ifdef BY_HAND /* There are five digits at most. */
  for (int k = 0; k < 5; k++) {
    *--end = (char)('0' + number % 10);
    if (!(number /= 10))
      break;
  }
#else
  do
    *--end = (char)('0' + number % 10);
  while (number /= 10);
#endif
  return end;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  char *end = (char *)out + 4096;
  for (int i = 0; i < 8 * n; i++)
    end = write_number(end, forced_inner_trips ? forced_inner_trips : ((const uint16_t *)bytes)[i]);
}
