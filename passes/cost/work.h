/* Keeps a trial from work that cannot matter or would take too long. */
#ifndef UCLANG_PASSES_COST_WORK_H
#define UCLANG_PASSES_COST_WORK_H

#include "passes/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Whether one of LLVM's passes, named by its class, has no bearing on a trial's code. */
bool uc_trial_skips(const char *pass);

/* Whether the pass would get through the function in reasonable time. A trial fails where it would
 * not, and so the real compile never gets such a plan either. */
bool uc_work_is_bounded(const char *pass, LLVMValueRef function);

#ifdef __cplusplus
}
#endif
#endif
