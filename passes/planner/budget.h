/* Bounds the work that the planner adds to the compile of a module. Work is counted in IR
 * instructions and never in time, so that the output is the same on every machine. */
#ifndef UCLANG_PASSES_PLANNER_BUDGET_H
#define UCLANG_PASSES_PLANNER_BUDGET_H

#include "passes/bridge.h"

/* Whether a hope of this value is worth the work of a trial. */
bool uc_is_worth_trying(double value, bool is_likely, uint64_t instructions);

/* Takes a trial of this many instructions out of the budget, unless too little is left. */
bool uc_spend(struct uc_function *function, const struct uc_settings *settings,
              uint64_t instructions);

#endif
