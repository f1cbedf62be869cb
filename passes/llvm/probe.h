/* Shows the C code what plain clang would go on to do with a function. */
#ifndef UCLANG_PASSES_LLVM_PROBE_H
#define UCLANG_PASSES_LLVM_PROBE_H

#include "passes/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One run of LLVM's passes over a scratch copy. */
struct uc_probe;

struct uc_observer {
  /* Called before each function pass, and with "" after the last. Returns whether to go on. */
  bool (*before_pass)(void *data, struct uc_probe *probe, struct uc_function *copy,
                      const char *pass);
  /* Called when a pass is about to replace a watched instruction. */
  void (*before_replacing)(void *data, LLVMValueRef instruction);
  void *data;
};

/* Optimizes a copy of the function without uclang, and generates no code. From UC_EARLY it is
 * simplified first, early unroller included. The copy starts with the function's calls in their
 * order. Returns false if no true copy can be made. */
bool uc_run_probe(struct uc_function *function, enum uc_point point,
                  const struct uc_observer *observer);
/* Watches an instruction of the copy for the length of the coming pass. */
void uc_watch(struct uc_probe *probe, LLVMValueRef instruction);

/* Whether the loop vectorizer takes floating-point sums that it may not reorder. */
bool uc_vectorizes_ordered_sums(struct uc_function *function);
/* Whether -fveclib names a vector routine for the callee. */
bool uc_has_vector_routine(struct uc_function *function, LLVMValueRef callee);

#ifdef __cplusplus
}
#endif
#endif
