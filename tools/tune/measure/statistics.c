/* A one-sided t-test on the trimmed mean of the logarithms of the ratios (Tukey and McLaughlin).
 * Pairing cancels slow drift, and trimming keeps one disturbed run from deciding anything. */
#include "tools/tune/measure/statistics.h"
#include "tools/common/list.h"
#include <math.h>

/* One pair in this many is trimmed from each end. */
enum { TRIMMED_ONE_IN = 5 };

void uc_add_pair(struct uc_pairs *pairs, double old_time, double new_time) {
  if (pairs->count < UC_MOST_PAIRS)
    pairs->log_ratios[pairs->count++] = log(old_time / new_time);
}

/* The upper tail of Student's distribution, which for whole degrees of freedom is a finite sum. */
static double student_tail(double t, size_t degrees) {
  double angle = atan(t / sqrt((double)degrees)), cosine = cos(angle);
  bool is_odd = degrees % 2;
  double sum = 0, term = is_odd ? cosine : 1;
  for (size_t power = is_odd; power + 2 <= degrees; power += 2) {
    sum += term;
    term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
  }
  return (1 - (is_odd ? M_2_PI * (angle + sin(angle) * sum) : sin(angle) * sum)) / 2;
}

static int by_value(const void *a, const void *b) {
  return UC_ORDER(*(const double *)a, *(const double *)b);
}

struct uc_comparison uc_compare(const struct uc_pairs *pairs) {
  if (!pairs->count)
    return (struct uc_comparison){1, 1};
  struct uc_pairs sorted = *pairs;
  double *values = sorted.log_ratios;
  size_t count = sorted.count, trimmed = count / TRIMMED_ONE_IN, middle = count - 2 * trimmed;
  uc_sort(values, count, sizeof *values, by_value);
  double mean = 0, clamped_mean = 0, squares = 0;
  for (size_t i = 0; i < middle; i++)
    mean += values[trimmed + i] / (double)middle;
  for (size_t i = 0; i < count; i++) {
    values[i] = fmin(fmax(values[i], values[trimmed]), values[trimmed + middle - 1]);
    clamped_mean += values[i] / (double)count;
  }
  for (size_t i = 0; i < count; i++)
    squares += pow(values[i] - clamped_mean, 2);
  if (middle < 2 || mean == 0)
    return (struct uc_comparison){exp(mean), 1};
  double error = sqrt(squares / (double)(middle * (middle - 1)));
  return (struct uc_comparison){exp(mean), student_tail(mean / error, middle - 1)};
}
