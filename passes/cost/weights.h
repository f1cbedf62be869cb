/* The code generator learns how often blocks run from branch weights alone. These give a trial the
 * weights that make its variants comparable. */
#ifndef UCLANG_PASSES_COST_WEIGHTS_H
#define UCLANG_PASSES_COST_WEIGHTS_H

#include "passes/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Has the loop run `trips` times per entry. */
void uc_set_exit_weights(struct uc_loop *loop, unsigned trips);

/* The same for a loop that is about to become a chain of `bound` copies. */
void uc_set_chain_weights(struct uc_loop *loop, unsigned trips, unsigned bound);

/* After optimizing: sets the weights of loops of constant length, and of the vectorizer's tests. */
void uc_set_final_weights(struct uc_function *function);

#ifdef __cplusplus
}
#endif
#endif
