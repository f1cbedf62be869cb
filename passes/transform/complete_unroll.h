/* What advice asks of complete unrolling, beyond the table of transformations. */
#ifndef UCLANG_PASSES_TRANSFORM_COMPLETE_UNROLL_H
#define UCLANG_PASSES_TRANSFORM_COMPLETE_UNROLL_H

#include "passes/planner/facts.h"

/* The speed-up by trial of a simulated loop, or 0 unless the heuristic would unroll it for that
 * under these settings. The trial is outside the budget, so that asking cannot change the code. */
double uc_speedup_if_unrolled(struct uc_loop_facts *facts, const struct uc_settings *settings);

#endif
