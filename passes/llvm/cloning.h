/* LLVM's cloning of loop nests and of functions, and what must be known before a clone is used. */
#ifndef UCLANG_PASSES_LLVM_CLONING_H
#define UCLANG_PASSES_LLVM_CLONING_H

#include "passes/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

/* NULL unless the loop is in simplified form. */
LLVMBasicBlockRef uc_preheader(struct uc_loop *loop);

/* Clones a nest that is in simplified and LCSSA form. Returns the clone's preheader, which nothing
 * leads to yet. `uc_slot(pool, preheader, original)` is the twin of each block and instruction.
 * The analyses know nothing of the clone until the next uc_run_passes. */
LLVMBasicBlockRef uc_clone_nest(struct uc_loop *nest, struct uc_pool *pool);

/* Gives access to the analyses of any function of the module, during a stage for all of it. */
struct uc_function *uc_open_function(struct uc_session *session, LLVMValueRef ir);
void uc_close_function(struct uc_function *function);

/* Whether callers are sure to get this body or one that does the same, and a clone of it would. */
bool uc_can_clone(LLVMValueRef function);
/* A clone that is local to the module, with the suffix after its symbol. Its debug information has
 * the original's name. */
LLVMValueRef uc_clone_function(LLVMValueRef function, const char *suffix);
/* Deletes a function that nothing uses, with its analyses. */
void uc_delete_function(struct uc_session *session, LLVMValueRef function);

/* Whether a clone of the callee could use this address in place of its parameter. */
bool uc_can_bind_address(LLVMValueRef call, unsigned index);
bool uc_is_profiled_cold(struct uc_function *function, LLVMBasicBlockRef block);
/* The value for which a switch goes to its successor `index`, from 1 on. */
LLVMValueRef uc_case_value(LLVMValueRef instruction, unsigned index);

#ifdef __cplusplus
}
#endif
#endif
