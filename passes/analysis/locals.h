/* How a function uses one of its local arrays, as seen from a loop nest. */
#ifndef UCLANG_PASSES_ANALYSIS_LOCALS_H
#define UCLANG_PASSES_ANALYSIS_LOCALS_H

#include "passes/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

struct uc_local {
  uint64_t size;     /* In bytes; 0 if it varies. */
  bool used_outside; /* Something outside the nest reads or writes it. */
  bool pinned;       /* It stays in memory whatever happens to the nest. */
  /* If it is filled with constants before the nest and written nowhere else: its bytes. */
  LLVMValueRef contents;
};

struct uc_local uc_examine_local(struct uc_function *function, struct uc_loop *nest,
                                 LLVMValueRef allocation);

#ifdef __cplusplus
}
#endif
#endif
