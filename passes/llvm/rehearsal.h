/* Compiles a copy of a whole module to an object, to learn its size. */
#ifndef UCLANG_PASSES_LLVM_REHEARSAL_H
#define UCLANG_PASSES_LLVM_REHEARSAL_H

#include "passes/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

struct uc_object_size {
  int64_t text;    /* Code and read-only data, as size(1) counts them. */
  int64_t padding; /* The part of that which lies between functions. */
};

/* The module must not have been optimized yet. Of the session, only the claims keep a trace.
 * Returns false if the compile fails. */
bool uc_rehearse(struct uc_session *session, LLVMModuleRef module, struct uc_object_size *size);

#ifdef __cplusplus
}
#endif
#endif
