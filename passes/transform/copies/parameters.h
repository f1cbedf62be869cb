/* Which parameters of a function its loops would gain from knowing, found at a glance. */
#ifndef UCLANG_PASSES_TRANSFORM_COPIES_PARAMETERS_H
#define UCLANG_PASSES_TRANSFORM_COPIES_PARAMETERS_H

#include "passes/bridge.h"

/* The most calls that a constant is followed through. */
enum { UC_DEEPEST_CALL = 3 };

/* The function that an instruction calls, if that call could as well go to a copy. Else NULL.
 * Answers are remembered in `pool`. */
LLVMValueRef uc_copyable_callee(struct uc_pool *pool, LLVMValueRef instruction);

/* A loop, in the function or in one that it calls, whose length depends on the parameter or which
 * uses what the parameter points to. NULL if there is none. */
const struct uc_site *uc_loop_needing(struct uc_session *session, struct uc_pool *pool,
                                      LLVMValueRef function, unsigned index);

#endif
