/* Copies of functions for the constants that their callers pass. */
#ifndef UCLANG_PASSES_TRANSFORM_COPIES_CALLS_H
#define UCLANG_PASSES_TRANSFORM_COPIES_CALLS_H

#include "passes/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

struct uc_loop_facts;
struct uc_plan;

/* The second round is for calls in loops that the planner has unrolled away. */
enum uc_call_round { UC_BEFORE_PLANNING, UC_AFTER_PLANNING };

/* Returns whether it changed the module. */
bool uc_specialize_calls(struct uc_session *session, LLVMModuleRef module,
                         enum uc_call_round round);

/* Enters the function for the second round if the plan unrolls a loop that makes calls. */
void uc_note_unrolled_calls(struct uc_loop_facts *facts, const struct uc_plan *plan);

#ifdef __cplusplus
}
#endif
#endif
