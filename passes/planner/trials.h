/* Compares ways to compile one nest with clang's way, by compiling each in a scratch copy. */
#ifndef UCLANG_PASSES_PLANNER_TRIALS_H
#define UCLANG_PASSES_PLANNER_TRIALS_H

#include "passes/cost/machine.h"
#include "passes/planner/facts.h"
#include "passes/planner/plan.h"

struct uc_trials {
  struct uc_function *function;
  struct uc_loop *nest;       /* NULL for the whole function. */
  const struct uc_site *site; /* Where the candidates are reported, or NULL. */
  enum uc_point point;
  bool needs_vectors; /* There is nothing to improve unless clang's choice is vectorized. */
  struct uc_pool *pool;
  const struct uc_plan *given; /* What every trial assumes. */

  struct uc_trial *trial;
  const struct uc_machine_code *clangs;
  double clang_cycles;
};

/* Sets the first group of fields for a nest: what its trials take in besides it, and assume. */
struct uc_trials uc_trials_for(const struct uc_loop_facts *nest);

/* Tries clang's choice. If that fails, there is nothing to end. */
bool uc_begin_trials(struct uc_trials *trials);
void uc_end_trials(struct uc_trials *trials);

/* Fills in the candidate's `code`, `gain` and `evidence`. Returns false if the trial failed. */
bool uc_try(struct uc_trials *trials, struct uc_candidate *candidate);

#endif
