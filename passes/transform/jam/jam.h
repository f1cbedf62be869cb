/* Unroll-and-jam where the policy asks for it, and as a step of register tiling. */
#ifndef UCLANG_PASSES_TRANSFORM_JAM_JAM_H
#define UCLANG_PASSES_TRANSFORM_JAM_JAM_H

#include "passes/bridge.h"

/* Jams the loop by `factor` if that is legal, whatever it gains; for 0, into vector lanes of the
 * best width, which is an interchange. The life of every uc_loop ends if it does. `is_checked` is
 * set if a run-time check can still choose the original loop. */
bool uc_jam_on_request(struct uc_function *function, struct uc_loop *loop, unsigned factor,
                       bool *is_checked);

/* uc_rewrite_each, and the clean-up that jammed code needs. */
void uc_apply_jams(struct uc_function *function, const char *hint,
                   bool (*rewrite)(struct uc_function *, struct uc_loop *, unsigned value));

/* Marks a nest that becomes a fallback as needing no further verdict. */
void uc_settle_nest(struct uc_function *function, struct uc_loop *loop);

#endif
