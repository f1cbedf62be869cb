/* A way to compile a nest, as a list of steps, and what it is expected to bring. */
#ifndef UCLANG_PASSES_PLANNER_PLAN_H
#define UCLANG_PASSES_PLANNER_PLAN_H

#include "passes/bridge.h"
#include "passes/cost/machine.h"

/* One transformation of one loop, after the steps in `rest`. Plans share their tails, and NULL is
 * clang's own choice. */
struct uc_plan {
  const struct uc_transformation *transformation;
  struct uc_loop *loop;
  unsigned value; /* A factor, width or the like, which only the transformation reads. Never 0. */
  const struct uc_plan *rest;
};

const struct uc_plan *uc_extend(struct uc_pool *pool, const struct uc_plan *plan,
                                const struct uc_transformation *transformation,
                                struct uc_loop *loop, unsigned value);

/* The value of the plan's last such step, or 0. */
unsigned uc_planned(const struct uc_plan *plan, const struct uc_transformation *transformation,
                    const struct uc_loop *loop);

/* A plan's effect on its nest, against clang's choice. */
struct uc_gain {
  double speedup;
  int64_t growth; /* In bytes. */
};

/* What stands behind a candidate's gain. */
enum uc_evidence {
  UC_HOPED,     /* An upper bound, which a trial must confirm. */
  UC_MODELLED,  /* The transformation knows its own code well enough to need no trial. */
  UC_GUARDED,   /* The same, but the code runs only if checks pass, beside the original. */
  UC_REQUESTED, /* The user has asked for it, whatever it gains. */
  UC_TRIED,
};

struct uc_candidate {
  const struct uc_plan *plan;
  struct uc_gain gain;
  enum uc_evidence evidence;
  uint64_t work;  /* IR instructions that the plan adds for the compiler to get through. */
  bool is_likely; /* Trials of its kind mostly bear the hope out, as those of others do not. */

  double value;                       /* By the objective, where clang's choice has 0. */
  const struct uc_machine_code *code; /* From a trial. */
};

#endif
