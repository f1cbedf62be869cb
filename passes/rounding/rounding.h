/* C lets a compiler round `a * b + c` once or twice, and clang leaves the choice to whichever pass
 * meets the operation last. Unrolling changes which that is. These keep the heuristic's results
 * equal to clang's to the bit. */
#ifndef UCLANG_PASSES_ROUNDING_ROUNDING_H
#define UCLANG_PASSES_ROUNDING_ROUNDING_H

#include "passes/bridge.h"

/* Whether the function's results can be kept to the bit, however its loops are transformed. */
bool uc_can_keep_rounding(struct uc_function *function);

/* Settles each one as the code generator would, before constant folding can do otherwise. */
void uc_pin_rounding(struct uc_function *function);

#endif
