/* Estimates what is left of a loop nest once it is unrolled and its constant tables are read. */
#ifndef UCLANG_PASSES_SIMULATE_SIMULATE_H
#define UCLANG_PASSES_SIMULATE_SIMULATE_H

#include "passes/analysis/estimate.h"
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

/* `members` lists every loop of the nest, the outermost first. Each loop is followed for at most
 * `max_iterations` iterations at a time. One that has no bound and reads no table is given up past
 * `max_size`. */
struct uc_estimate uc_simulate(struct uc_function *function, struct uc_member *members,
                               unsigned max_iterations, uint64_t max_size);

#endif
