/* The second stage of the heuristic: which plans to try for a nest. */
#ifndef UCLANG_PASSES_PLANNER_SEARCH_H
#define UCLANG_PASSES_PLANNER_SEARCH_H

#include "passes/planner/facts.h"

/* The plan that unrolls a candidate away, as it was simulated. */
const struct uc_plan *uc_unroll_whole(struct uc_pool *pool, const struct uc_plan *plan,
                                      const struct uc_candidate *candidate);

/* The value that a plan gives to a hint on a loop, or 0. */
unsigned uc_planned(const struct uc_plan *plan, const struct uc_loop *loop, const char *hint);

/* The best plan for the nest; all zero if that is clang's. Each wanted loop is left with the reason
 * that applies if the plan keeps it. */
struct uc_result uc_search(struct uc_function *function, struct uc_candidate *nest,
                           struct uc_pool *pool);

/* Whether a trial would choose to unroll the candidate by itself, with this aim. */
bool uc_would_win(struct uc_function *function, const struct uc_candidate *candidate,
                  enum uc_aim aim, struct uc_pool *pool);

#endif
