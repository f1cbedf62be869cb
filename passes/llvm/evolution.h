/* Exact answers from scalar evolution and alias analysis, on which a rewrite may rest. */
#ifndef UCLANG_PASSES_LLVM_EVOLUTION_H
#define UCLANG_PASSES_LLVM_EVOLUTION_H

#include "passes/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A closed form of an integer, which lasts until the function changes. NULL stands for none. */
struct uc_closed_form;

/* The whole iterations that the loop runs before it would leave from this block. */
const struct uc_closed_form *uc_backedges(struct uc_function *function, struct uc_loop *loop,
                                          LLVMBasicBlockRef exiting);
/* What each iteration adds to the value, if that is always the same. */
const struct uc_closed_form *uc_step_of(struct uc_function *function, struct uc_loop *loop,
                                        LLVMValueRef value);
/* The first iteration's value, for one that has a step. */
const struct uc_closed_form *uc_first_of(struct uc_function *function, LLVMValueRef value);
/* In bytes. */
const struct uc_closed_form *uc_distance(struct uc_function *function, LLVMValueRef from,
                                         LLVMValueRef to);
bool uc_is_number(const struct uc_closed_form *formula, int64_t *number);
/* Whether it can be computed before the loop, safely and without a division. */
bool uc_is_known_before(struct uc_function *function, const struct uc_closed_form *formula,
                        struct uc_loop *loop);
/* Computes it in the loop's preheader. */
LLVMValueRef uc_compute_before(struct uc_function *function, const struct uc_closed_form *formula,
                               struct uc_loop *loop);

/* Whether a value that rises in equal steps stays below the end of its unsigned range. */
bool uc_never_wraps(struct uc_function *function, LLVMValueRef value);
/* Bits that an integer provably fits in, read without a sign. */
unsigned uc_unsigned_bits(struct uc_function *function, LLVMValueRef value);
/* Whether a store may meet a load or store, in any two iterations of a loop that has no inlined
 * function with `restrict` parameters inside. In a loop pass, it may always. */
bool uc_may_alias(struct uc_function *function, LLVMValueRef store, LLVMValueRef other);

/* The reciprocal throughput of the instruction on so many lanes. */
unsigned uc_cost_in_lanes(struct uc_function *function, struct uc_loop *loop,
                          LLVMValueRef instruction, unsigned lanes);

#ifdef __cplusplus
}
#endif
#endif
