/* What is left of a loop nest once it is unrolled, as simulate/ finds it. */
#ifndef UCLANG_PASSES_ANALYSIS_ESTIMATE_H
#define UCLANG_PASSES_ANALYSIS_ESTIMATE_H

#include <stdbool.h>
#include <stdint.h>

/* Sizes are in the target's cost units. They leave out counters and the tests on them, which say
 * nothing about one loop that does not hold for all. */
struct uc_estimate {
  uint64_t iterations; /* Of the outermost loop. 0 if the simulation saw no end. */
  uint64_t copies;     /* Of the body that is copied most. */
  uint64_t rolled;     /* Size as it stands, counters included. */
  uint64_t before, after;
  uint64_t loads, table_loads;
  uint64_t calls, folded_calls; /* Those that are left, and those evaluated. */
  const char *table;            /* The name of the first one read, if it has one. */
  unsigned promoted_arrays;
  unsigned pinned_arrays; /* Local arrays that code outside the nest keeps in memory. */
  bool scaled;            /* From a part of the iterations. */
  bool computes;          /* Something is left besides storing and passing constants. */
};

static inline unsigned uc_savings_percent(const struct uc_estimate *estimate) {
  return estimate->before > estimate->after
             ? (estimate->before - estimate->after) * 100 / estimate->before
             : 0;
}

#endif
