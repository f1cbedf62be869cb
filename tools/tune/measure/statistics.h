/* Tells a gain from noise, given times that were taken in pairs. */
#ifndef UCLANG_TOOLS_TUNE_MEASURE_STATISTICS_H
#define UCLANG_TOOLS_TUNE_MEASURE_STATISTICS_H

#include <stddef.h>

enum { UC_MOST_PAIRS = 64 };

/* All zero holds no pair. */
struct uc_pairs {
  double log_ratios[UC_MOST_PAIRS];
  size_t count;
};

struct uc_comparison {
  double speedup;
  double chance; /* That noise alone would show a speedup this clear. */
};

void uc_add_pair(struct uc_pairs *pairs, double old_time, double new_time);
struct uc_comparison uc_compare(const struct uc_pairs *pairs);

#endif
