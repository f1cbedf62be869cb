/* Facts that it takes to run several iterations side by side, and the vector form of an
 * instruction. */
#ifndef UCLANG_PASSES_LLVM_LANES_H
#define UCLANG_PASSES_LLVM_LANES_H

#include "passes/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Whether a load or store may touch what the other instruction does, in any two iterations of the
 * loops around them. In a loop pass, it always may. */
bool uc_may_overlap(struct uc_function *function, LLVMValueRef access, LLVMValueRef other);
/* Whether the next instruction is certain to run, and no other thread can tell when this one does.
 */
bool uc_is_ordinary(LLVMValueRef instruction);
bool uc_can_speculate(LLVMValueRef instruction);
bool uc_dominates(struct uc_function *function, LLVMBasicBlockRef one, LLVMBasicBlockRef other);
/* Bounds on an integer of up to 64 bits, read with its sign. */
void uc_signed_range(struct uc_function *function, LLVMValueRef value, int64_t *min, int64_t *max);

/* Moves the instruction and all after it to a new block, which it returns. */
LLVMBasicBlockRef uc_split_before(LLVMValueRef instruction);

/* The width that the target prefers for vectors; 0 if it has none. */
unsigned uc_vector_bits(struct uc_function *function);
bool uc_can_widen(LLVMValueRef instruction);
/* The same operation on these vectors, not yet inserted anywhere. */
LLVMValueRef uc_widen(LLVMValueRef instruction, LLVMValueRef *operands, unsigned lanes);

#ifdef __cplusplus
}
#endif
#endif
