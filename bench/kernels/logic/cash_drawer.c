/* Retail: makes change greedily from a table of notes and coins.
 * Unroll-sensitive. */
#include "kernel.h"

static const unsigned denomination[] = {50000, 20000, 10000, 5000, 2000, 1000, 500, 200,
                                        100,   50,    20,    10,   5,    2,    1};
enum { KINDS = sizeof denomination / sizeof *denomination };

void pay_out(unsigned cents, unsigned *drawn) {
  for (int d = 0; d < KINDS && cents; d++) {
    drawn[d] += cents / denomination[d];
    cents %= denomination[d];
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint32_t *amounts = bytes;
  for (int sale = 0; sale < 8 * n; sale++)
    pay_out(amounts[sale] >> 14, (unsigned *)out + sale % 4 * KINDS);
}
