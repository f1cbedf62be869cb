/* The processors that the cost model knows, and where it corrects LLVM's description of them. */
#ifndef UCLANG_PASSES_COST_TARGETS_H
#define UCLANG_PASSES_COST_TARGETS_H

#include "passes/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Where this is false, no trial is run and the heuristic leaves every loop to clang. */
bool uc_target_is_modelled(struct uc_function *function);

/* Whether a trial's function inherits this string attribute of the real one. */
bool uc_trial_inherits(const char *attribute, size_t length);

/* The processors to time the function's code on; NULL past the last. */
const char *uc_timing_processor(LLVMValueRef function, const char *tuned_for, const char *features,
                                unsigned index);

/* The lanes of a gather or scatter whose widest register has `bits`; 0 for another opcode. */
unsigned uc_scattered_lanes(const char *opcode, unsigned bits);

#ifdef __cplusplus
}
#endif
#endif
