/* Payroll: deductions from a table of banded rates, in integer cents.
 * Unroll-sensitive. */
#include "kernel.h"

static const struct { int32_t from, to, per_mille; } bands[] = {
    {0, 11000, 0},       {11000, 44700, 120},   {44700, 95400, 220},  {95400, 182100, 240},
    {182100, 231200, 320}, {231200, 578100, 350}, {578100, INT32_MAX, 370},
    {0, 160200, 62},     {0, INT32_MAX, 14},    {200000, INT32_MAX, 9},
    {0, 7000, 0},        {7000, 153100, 8},     {50000, 250000, 1},
};

static int32_t part_within(int32_t pay, int32_t from, int32_t to) {
  if (pay <= from)
    return 0;
  return (pay < to ? pay : to) - from;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint32_t *records = bytes;
  int32_t *net = out;
  for (int i = 0; i < 16 * n; i++) {
    int32_t pay = records[i] >> 12, owed = 0;
    for (size_t b = 0; b < sizeof bands / sizeof *bands; b++)
      owed += part_within(pay, bands[b].from, bands[b].to) * bands[b].per_mille / 1000;
    net[i] = pay - owed;
  }
}
