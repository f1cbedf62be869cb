/* The one measure of every plan: the logarithm of what it speeds up the loop's function by, less
 * the price of the bytes added. For small gains the first is the share of the time saved. */
#ifndef UCLANG_PASSES_PLANNER_OBJECTIVE_H
#define UCLANG_PASSES_PLANNER_OBJECTIVE_H

#include "passes/planner/facts.h"
#include "passes/planner/plan.h"

struct uc_objective {
  double weight;     /* The loop's share of the time; 0 where only size counts. */
  double byte_price; /* In the same logarithm. */
};

struct uc_objective uc_objective_for(double weight, const struct uc_settings *settings);
/* The same for a loop of the planner's, whose function's size counts too. */
struct uc_objective uc_objective_at(struct uc_loop_facts *facts,
                                    const struct uc_settings *settings);

/* Above 0 if the candidate is better than clang's choice. */
double uc_value_of(const struct uc_objective *objective, const struct uc_candidate *candidate);

/* Whether one value is above another by more than the model can tell apart. */
bool uc_is_better(const struct uc_objective *objective, const struct uc_candidate *candidate,
                  const struct uc_candidate *than);

#endif
