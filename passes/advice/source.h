/* Finds changes to the source that the model expects to pay. They only go into verdicts, so none of
 * this runs unless remarks are read. */
#ifndef UCLANG_PASSES_ADVICE_SOURCE_H
#define UCLANG_PASSES_ADVICE_SOURCE_H

#include "passes/planner/facts.h"

/* Records the best change for a loop for which the planner has chosen nothing, if there is one. */
void uc_advise_on_source(const struct uc_loop_facts *facts);

#endif
