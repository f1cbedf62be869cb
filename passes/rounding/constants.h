/* A quick and generous guess at what unrolling, peeling and vectorizing can make constant. */
#ifndef UCLANG_PASSES_ROUNDING_CONSTANTS_H
#define UCLANG_PASSES_ROUNDING_CONSTANTS_H

#include "passes/bridge.h"

/* Whether some copy of some open operation may come to be folded, to other bits than it would have
 * at run time. With `at_link`, whatever comes from outside the function may be a constant too. */
bool uc_may_fold_open_operation(struct uc_function *function, bool at_link);

#endif
