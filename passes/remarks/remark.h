/* Emits remarks, with the fields that docs/remarks.md lists for the optimization record. */
#ifndef UCLANG_PASSES_REMARKS_REMARK_H
#define UCLANG_PASSES_REMARKS_REMARK_H

#include "passes/cost/machine.h"
#include "passes/remarks/decision.h"

/* `message` may cover more copies of the loop than the one that `decision` is about.
 * Without `copies` it is a further fate of the loop, and an analysis remark. */
void uc_report_verdict(LLVMContextRef context, const struct uc_site *site, const char *symbol,
                       const struct uc_decision *decision, unsigned copies, const char *message);
void uc_report_estimate(struct uc_function *function, const struct uc_site *site,
                        const struct uc_estimate *estimate);
void uc_report_candidate(struct uc_function *function, const struct uc_site *site,
                         const char *steps, const struct uc_machine_code *code, double cycles,
                         double speedup, int64_t growth);

#endif
