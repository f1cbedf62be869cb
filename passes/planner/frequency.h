#ifndef UCLANG_PASSES_PLANNER_FREQUENCY_H
#define UCLANG_PASSES_PLANNER_FREQUENCY_H

#include "passes/planner/facts.h"

/* Sets the prominence of every loop in a function, given the first of its outermost ones, and drops
 * the candidates that are too small a part of it to repay a trial or any growth. */
void uc_weigh(struct uc_function *function, struct uc_candidate *first);

#endif
