/* Signs that LLVM may compile an innermost loop worse than it could, though no loop around or in it
 * is worth unrolling completely. */
#ifndef UCLANG_PASSES_PLANNER_DOUBT_H
#define UCLANG_PASSES_PLANNER_DOUBT_H

#include "passes/planner/facts.h"

/* Sets `doubt`, and the `span` that goes with it. */
void uc_find_doubt(struct uc_function *function, struct uc_candidate *candidate);

/* Whether the loop carries more values than a few sums. */
bool uc_is_recurrence(struct uc_function *function, struct uc_loop *loop);
/* Whether the loop could be vectorized if it had no inner loops, as far as a glance can tell. */
bool uc_looks_vectorizable(struct uc_function *function, const struct uc_candidate *candidate);

/* Whether the body adds integers in more bits than it loads. */
bool uc_has_narrow_data(const struct uc_body *body);

/* Whether an iteration holds so many copies of an inner loop's body that they could fill vectors.
 */
bool uc_holds_copies(struct uc_function *function, struct uc_loop *loop);

#endif
