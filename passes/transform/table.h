/* The transformations that others build on. */
#ifndef UCLANG_PASSES_TRANSFORM_TABLE_H
#define UCLANG_PASSES_TRANSFORM_TABLE_H

#include "passes/planner/transformation.h"

extern const struct uc_transformation uc_complete_unroll, uc_keep_rolled, uc_narrow_sums,
    uc_vector_width, uc_interleave;

/* The loop that the vectorizer will meet under a plan, if there is just one and it is free. */
struct uc_loop_facts *uc_loop_to_vectorize(const struct uc_plan *plan, struct uc_loop_facts *nest);

/* Whether an iteration will hold so many copies of an inner loop's body that they could fill
 * vectors. */
bool uc_holds_copies(const struct uc_loop_facts *facts);

#endif
