/* Runs the user's workload on a variant, times it, and checks its result. */
#ifndef UCLANG_TOOLS_TUNE_MEASURE_WORKLOAD_H
#define UCLANG_TOOLS_TUNE_MEASURE_WORKLOAD_H

#include "tools/profile/shares.h"
#include "tools/tune/builds/variant.h"

struct uc_times {
  double whole, groups[UC_MOST_GROUPS];
  double elsewhere; /* The samples in no group. */
};

/* What runs showed beyond their times, summed over those that it was given to. */
struct uc_observations {
  UC_LIST(struct uc_hit) hits; /* The samples in products. */
  size_t samples;
  json_t *reported; /* The time reported for each function. Starts as an empty object. */
  bool reports_time;
  double whole; /* The time. */
};

/* Returns false, with the cause in `*failure` if the variant is at fault, and with NULL there if
 * time ran out. The first run sets the result that all others must give. A fault of the baseline
 * stops the program. `seen` may be NULL. */
bool uc_run_workload(struct uc_tuner *tuner, struct uc_variant *variant, struct uc_times *times,
                     struct uc_observations *seen, const char **failure);

#endif
