/* Exact answers from scalar evolution, on which a rewrite may rest. */
#ifndef UCLANG_PASSES_LLVM_EVOLUTION_H
#define UCLANG_PASSES_LLVM_EVOLUTION_H

#include "passes/llvm/formulas.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The whole iterations that the loop runs before it would leave from this block, in 64 bits;
 * or NULL. */
const struct uc_formula *uc_backedges(struct uc_function *function, struct uc_loop *loop,
                                      LLVMBasicBlockRef exiting);
/* In bytes. */
const struct uc_formula *uc_distance(struct uc_function *function, LLVMValueRef from,
                                     LLVMValueRef to);
bool uc_is_number(const struct uc_formula *formula, int64_t *number);
/* Whether it can be computed before the loop, safely and without a division. */
bool uc_is_known_before(struct uc_function *function, const struct uc_formula *formula,
                        struct uc_loop *loop);

/* Whether a value that rises in equal steps stays below the end of its unsigned range. */
bool uc_never_wraps(struct uc_function *function, LLVMValueRef value);
/* Bits that an integer provably fits in, read without a sign. */
unsigned uc_unsigned_bits(struct uc_function *function, LLVMValueRef value);

/* The reciprocal throughput of the instruction on so many lanes; one stands for scalar code. */
unsigned uc_cost_in_lanes(struct uc_function *function, struct uc_loop *loop,
                          LLVMValueRef instruction, unsigned lanes);

#ifdef __cplusplus
}
#endif
#endif
