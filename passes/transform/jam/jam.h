/* Unroll-and-jam where the policy asks for it. */
#ifndef UCLANG_PASSES_TRANSFORM_JAM_JAM_H
#define UCLANG_PASSES_TRANSFORM_JAM_JAM_H

#include "passes/bridge.h"

/* Jams the loop by `factor` if that is legal, whatever it gains; for 0, into vector lanes of the
 * best width, which is an interchange. The life of every uc_loop ends if it does. `is_checked` is
 * set if a run-time check can still choose the original loop. */
bool uc_jam_on_request(struct uc_function *function, struct uc_loop *loop, unsigned factor,
                       bool *is_checked);

#endif
