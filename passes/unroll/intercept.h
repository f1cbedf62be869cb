/* LLVM offers no way to replace one of its passes, but lets a callback skip it and do something in
 * its place. */
#ifndef UCLANG_PASSES_UNROLL_INTERCEPT_H
#define UCLANG_PASSES_UNROLL_INTERCEPT_H

#include "passes/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

enum uc_handling {
  UC_RUN,
  UC_SKIP,
  UC_SKIP_SCALAR_CODE, /* Skip it if the function holds code under `vectorize = false`. */
  UC_RUN_WITHOUT_PRE,  /* Of value numbering: without partial redundancy elimination. */
  UC_UNROLL_EARLY,     /* uclang's unroller stands in for it. */
  UC_UNROLL_LATE,
};

/* What to do about a pass, named by its class, that is about to run on a function or a loop. */
enum uc_handling uc_handling_of(const char *pass, struct uc_function *function,
                                struct uc_loop *loop);

#ifdef __cplusplus
}
#endif
#endif
