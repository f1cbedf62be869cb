/* Keeps floating-point results equal to clang's to the bit, whatever is done to a function's loops.
 * Before any transformation, its open operations (operations.h) are pinned to the bits that clang
 * would give them. From then on constants, copies and vectors make no difference. */
#ifndef UCLANG_PASSES_ROUNDING_ROUNDING_H
#define UCLANG_PASSES_ROUNDING_ROUNDING_H

#include "passes/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

/* After inlining: whether pinning would give the function clang's results. It changes no code, but
 * leaves hints on loops, which trials that are made afterwards take along. */
bool uc_can_keep_rounding(struct uc_function *function);

/* Pins every open operation of the function. Its loops stay valid. */
void uc_pin_rounding(struct uc_function *function);

/* Whether results may depend on which loops are unrolled or vectorized. This is a quick test, for
 * decisions that are made before inlining is over and so cannot pin. */
bool uc_rounding_depends_on_loops(struct uc_function *function);

/* Whether the policy may make another loop of this one than clang does. */
bool uc_departs_from_clang(const struct uc_settings *settings);

/* The policy is obeyed in any case, and these pin first if they can: one before `loop` is unrolled
 * early against LLVM's advice, and one after inlining. */
void uc_pin_before_unrolling(struct uc_function *function, struct uc_loop *loop);
void uc_pin_for_policy(struct uc_function *function);

#ifdef __cplusplus
}
#endif
#endif
