/* A trip count that is read again and again, because the nest's stores might change it. */
#ifndef UCLANG_PASSES_TRANSFORM_COPIES_RELOADS_H
#define UCLANG_PASSES_TRANSFORM_COPIES_RELOADS_H

#include "passes/bridge.h"

/* The largest nest around the loop, up to this size, in which only stores stand in the way of
 * reading the loop's count once. NULL if there is none, or nothing to read. */
struct uc_loop *uc_reloading_nest(struct uc_function *function, struct uc_loop *loop,
                                  uint64_t max_size);

/* Gives the nest a copy that reads its counts once, which runs if a test shows that no store
 * reaches them. Returns whether there is such a test; if not, nothing leads to the copy. The copy
 * has `hint` where the original has it, and the original loses it. Ends the life of every uc_loop.
 */
bool uc_version_for_reloads(struct uc_function *function, struct uc_loop *nest, const char *hint);

#endif
