/* Scalar evolution's closed forms of trip counts and addresses. A formula lasts until the next
 * uc_run_passes. */
#ifndef UCLANG_PASSES_LLVM_FORMULAS_H
#define UCLANG_PASSES_LLVM_FORMULAS_H

#include "passes/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

struct uc_formula;

/* Of an integer or an address. */
const struct uc_formula *uc_formula_of(struct uc_function *function, LLVMValueRef value);
/* How often the loop branches back before it leaves from this block, or NULL. */
const struct uc_formula *uc_exit_count(struct uc_function *function, struct uc_loop *loop,
                                       LLVMBasicBlockRef exiting);
/* How often it branches back at most, or NULL. */
const struct uc_formula *uc_most_repeats(struct uc_function *function, struct uc_loop *loop);

/* `start` on entry to `loop`, and `step` more in each iteration. */
struct uc_progression {
  struct uc_loop *loop; /* NULL if the formula is no such thing. */
  const struct uc_formula *start, *step;
};

struct uc_progression uc_progression_of(struct uc_function *function,
                                        const struct uc_formula *formula);

/* The one integer value that the formula depends on, or NULL. */
LLVMValueRef uc_sole_variable(const struct uc_formula *formula);
/* The formula's result if `variable`, which may be NULL, has this value. Returns whether that is a
 * constant. */
bool uc_evaluate(struct uc_function *function, const struct uc_formula *formula,
                 LLVMValueRef variable, int64_t value, int64_t *result);

/* Whether it can be computed before this instruction, and without a fault. */
bool uc_can_expand(struct uc_function *function, const struct uc_formula *formula,
                   LLVMValueRef before);
LLVMValueRef uc_expand_formula(struct uc_function *function, const struct uc_formula *formula,
                               LLVMValueRef before);

#ifdef __cplusplus
}
#endif
#endif
