#ifndef UCLANG_PASSES_COST_CYCLES_H
#define UCLANG_PASSES_COST_CYCLES_H

#include "passes/cost/machine.h"

/* Estimated cycles for one call of the code, with its data in the first-level cache: the
 * geometric mean over the processors that it is described for. */
double uc_cycles(const struct uc_machine_code *code);
/* What it takes beyond that if its doubtful branches follow no pattern. */
double uc_misprediction_cycles(const struct uc_machine_code *code);

/* Instructions that go to or come from spill slots. */
unsigned uc_spills(const struct uc_machine_code *code);

#endif
