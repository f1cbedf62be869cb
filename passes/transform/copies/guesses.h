/* The usual trip counts of a loop for which the policy lists none. */
#ifndef UCLANG_PASSES_TRANSFORM_COPIES_GUESSES_H
#define UCLANG_PASSES_TRANSFORM_COPIES_GUESSES_H

#include "passes/planner/plan.h"

struct uc_usual {
  uint64_t trips;      /* A list as in uc_size_at, which may be empty. */
  uint64_t max_size;   /* Of the nest to be copied. */
  const char *grounds; /* For the verdict. NULL if the policy lists the counts. */
  struct uc_gain gain; /* Of a guess, with its weight as in uc_objective. */
  double weight;
};

/* Empty unless copies for the counts would pay. */
struct uc_usual uc_guess_trips(struct uc_function *function, struct uc_loop *loop,
                               const struct uc_site *site);

/* For advice, where there are no grounds for a guess: a short count, if a copy for it would pay. */
struct uc_usual uc_suppose_trips(struct uc_function *function, struct uc_loop *loop,
                                 const struct uc_site *site);

#endif
