/* The open operations: those whose result depends on which part of the compiler carries them out.
 * LLVM rounds a multiply-add once if it folds all of it, and twice if it folds only the product or
 * vectorizes a sum in order. It folds a library call with the host's routine for doubles. */
#ifndef UCLANG_PASSES_ROUNDING_OPERATIONS_H
#define UCLANG_PASSES_ROUNDING_OPERATIONS_H

#include "passes/analysis/body.h"

/* UC_HINT_ROUNDED_PRODUCTS counts the first iterations, whose products clang rounds, or is this. */
#define UC_ALL_ITERATIONS UINT32_MAX

/* Whether it calls a named function for a floating-point result, and no flag waives its bits. */
bool uc_is_strict_call(LLVMValueRef instruction);
bool uc_is_open_multiply_add(LLVMValueRef instruction);
/* Whether LLVM could fold the call, to other bits than the library gives at run time. */
bool uc_is_inexact_call(LLVMValueRef instruction);
bool uc_is_open_operation(LLVMValueRef instruction);
/* Whether the call is to pow, which LLVM rewrites as soon as one argument is a constant. */
bool uc_is_power(LLVMValueRef call);

/* If it is an open multiply-add and all that adds to a loop's scalar sum, that loop; else NULL. */
struct uc_loop *uc_summing_loop(struct uc_function *function, LLVMValueRef instruction);

/* Keeps LLVM from folding the call, or from rewriting it as a library routine. */
void uc_forbid_folding(LLVMValueRef call);

#endif
