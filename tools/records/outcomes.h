/* The names that records give to outcomes, and the fates that a verdict's message lists. */
#ifndef UCLANG_TOOLS_RECORDS_OUTCOMES_H
#define UCLANG_TOOLS_RECORDS_OUTCOMES_H

#include "policy/values.h"
#include "tools/records/loops.h"

/* Borrows `name`. One that is not known counts as UC_OUTCOME_TRANSFORMED or as UC_OUTCOME_KEPT.
 * Returns false for what can be no name. */
bool uc_set_outcome(struct uc_verdict *verdict, const char *name, bool is_transformed);

bool uc_is_transformed(const struct uc_verdict *verdict);

/* "unrolled at run time" for UnrolledAtRunTime. */
struct uc_text uc_outcome_words(const struct uc_verdict *verdict);

/* Where copies had different fates, leaves the first in the verdict's message, and links a partial
 * verdict for each of the others to `next`. */
void uc_split_fates(struct uc_arena *pool, struct uc_verdict *verdict);

#endif
