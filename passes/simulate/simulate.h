/* Estimates what is left of a loop nest once it is unrolled and its constant tables are read. */
#ifndef UCLANG_PASSES_SIMULATE_SIMULATE_H
#define UCLANG_PASSES_SIMULATE_SIMULATE_H

#include "passes/bridge.h"

/* One loop of a nest, as the simulation is to treat it and as it found it. */
struct uc_member {
  struct uc_loop *loop;
  bool stays;     /* It is copied as a loop, not unrolled. */
  unsigned bound; /* Iterations that it cannot exceed, or 0. */

  unsigned most_iterations;
  double iterations, entries; /* Summed over the whole nest. */
  struct uc_member *next;
};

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

/* `members` lists every loop of the nest, the outermost first. Each loop is followed for at most
 * `max_iterations` iterations at a time. One that has no bound and reads no table is given up past
 * `max_size`. */
struct uc_estimate uc_simulate(struct uc_function *function, struct uc_member *members,
                               unsigned max_iterations, uint64_t max_size);

static inline unsigned uc_savings_percent(const struct uc_estimate *estimate) {
  return estimate->before > estimate->after
             ? (estimate->before - estimate->after) * 100 / estimate->before
             : 0;
}

#endif
