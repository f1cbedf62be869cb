#ifndef UCLANG_PASSES_TRANSFORM_NARROW_H
#define UCLANG_PASSES_TRANSFORM_NARROW_H

#include "passes/bridge.h"

/* Prepares the loop's 32-bit sums that provably fit 16 bits to be computed in 16, which doubles the
 * lanes of a vector. Returns whether it found any. */
bool uc_narrow_sums(struct uc_function *function, struct uc_loop *loop);

#endif
