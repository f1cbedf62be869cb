/* C lets a compiler round `a * b + c` once or twice, and clang leaves the choice to whichever pass
 * meets the operation last. Unrolling changes which that is. These keep the heuristic's results
 * equal to clang's to the bit. */
#ifndef UCLANG_PASSES_ROUNDING_ROUNDING_H
#define UCLANG_PASSES_ROUNDING_ROUNDING_H

#include "passes/bridge.h"

/* Whether the loop holds such an operation. */
bool uc_rounding_is_open(struct uc_loop *loop);

/* Settles each one as the code generator would, before constant folding can do otherwise. */
void uc_settle_rounding(struct uc_function *function, struct uc_loop *loop);

#endif
