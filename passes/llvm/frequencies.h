/* LLVM's block frequencies, in runs per call of the function. */
#ifndef UCLANG_PASSES_LLVM_FREQUENCIES_H
#define UCLANG_PASSES_LLVM_FREQUENCIES_H

#include "passes/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Computed apart from the pass manager, as some passes act otherwise when it has them at hand. */
struct uc_frequencies *uc_frequencies_new(struct uc_function *function);
void uc_frequencies_free(struct uc_frequencies *frequencies);

/* Above 0 for any block that can be reached. */
double uc_block_frequency(struct uc_frequencies *frequencies, LLVMBasicBlockRef block);
double uc_entry_frequency(struct uc_frequencies *frequencies, struct uc_loop *loop);

bool uc_has_profile(struct uc_function *function);
/* IR instructions in the function's whole module. */
uint64_t uc_module_size(struct uc_function *function);

#ifdef __cplusplus
}
#endif
#endif
