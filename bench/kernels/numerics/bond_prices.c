/* Finance: discounts coupons on fixed dates, where calls to the math library dominate.
 * Unrolling should lose or gain nothing. */
#include "kernel.h"

#include <math.h>

static const double years[24] = {0.25, 0.5, 0.75, 1, 1.5, 2,  2.5, 3,  3.5, 4,  4.5, 5,
                                 6,    7,   8,    9, 10,  12, 14,  16, 18,  20, 25,  30};

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  double *price = out;
  for (int bond = 0; bond < n; bond++) {
    double level = 0.04 + 0.02 * floats[2 * bond], slope = 0.01 * floats[2 * bond + 1], sum = 0;
    for (int i = 0; i < 24; i++)
      sum += 2.5 * exp(-(level + slope * exp(-years[i] / 3)) * years[i]);
    price[bond] = sum;
  }
}
