/* The test's chances against tables of Student's distribution, and its rates of error. */
#include "tools/tune/measure/statistics.h"
#include <assert.h>
#include <math.h>
#include <stdlib.h>

/* `count` pairs, too few to be trimmed, whose statistic is `t`. */
static double chance_of(double t, int count) {
  struct uc_pairs pairs = {0};
  double error = sqrt(2.0 / (count * (count - 1)));
  for (int i = 0; i < count; i++)
    uc_add_pair(&pairs, exp(t * error + (i == 0) - (i == 1)), 1);
  return uc_compare(&pairs).chance;
}

static double noisy(double time) {
  return time * (1 + 0.1 * drand48()) * (drand48() < 0.1 ? 1 + 2 * drand48() : 1);
}

static double rate_of_gains(double speedup, int count) {
  int found = 0, attempts = 4000;
  for (int i = 0; i < attempts; i++) {
    struct uc_pairs pairs = {0};
    for (int j = 0; j < count; j++)
      uc_add_pair(&pairs, noisy(speedup), noisy(1));
    found += uc_compare(&pairs).chance < 0.01;
  }
  return (double)found / attempts;
}

int main(void) {
  assert(fabs(chance_of(6.314, 2) - 0.05) < 1e-4);
  assert(fabs(chance_of(6.965, 3) - 0.01) < 1e-4);
  assert(fabs(chance_of(3.182, 4) - 0.025) < 1e-4);
  assert(fabs(chance_of(-3.182, 4) - 0.975) < 1e-4);

  struct uc_pairs same = {0}, outlier = {0};
  for (int i = 0; i < 10; i++) {
    uc_add_pair(&same, 1, 1);
    uc_add_pair(&outlier, 2, i ? 1 : 100);
  }
  assert(uc_compare(&same).chance == 1 && fabs(uc_compare(&outlier).speedup - 2) < 1e-9);

  srand48(1);
  for (int count = 3; count <= 48; count *= 2)
    assert(rate_of_gains(1, count) < 0.02);
  assert(rate_of_gains(1.1, 24) > 0.9);
  return 0;
}
