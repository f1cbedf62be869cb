/* The entry points into the C code, in the order that a function meets them. */
#ifndef UCLANG_PASSES_STAGES_H
#define UCLANG_PASSES_STAGES_H

#include "passes/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

/* With a profile: notes which loops are cold, for the stages that have no profile at hand. */
void uc_mark_cold_loops(struct uc_function *function);

/* Stands in for LLVM's unroller on one loop, at either of its two points. */
enum uc_outcome uc_unroll_loop(struct uc_function *function, struct uc_loop *loop,
                               enum uc_point point);

/* After inlining: the heuristic chooses a plan for each nest, and marks its loops with it. */
void uc_plan_function(struct uc_function *function);

/* Carries out the marks, in a real function or a trial's. */
void uc_apply_plans(struct uc_function *function);

/* Both of these; a trial comes with its marks. */
void uc_plan_and_apply(struct uc_function *function);

/* What follows an unroll, to collect its gains. */
void uc_clean_up(struct uc_function *function);

void uc_before_vectorizer(struct uc_function *function);

/* Carries out the steps that wait for the vectorizers. Returns whether the loop had any. */
bool uc_finish_plans(struct uc_function *function, struct uc_loop *loop);

/* For ThinLTO, whose compile step ends before the vectorizer: finishes the function's loops now, if
 * one of them is under orders that the linker would not know. */
void uc_finish_for_link(struct uc_function *function);
/* For any LTO: keeps the linker from unrolling what was decided here. */
void uc_seal_loops(struct uc_function *function);

#ifdef __cplusplus
}
#endif
#endif
