/* What the trials of a nest take in besides the nest, and what they assume of it. */
#ifndef UCLANG_PASSES_PLANNER_SCENE_H
#define UCLANG_PASSES_PLANNER_SCENE_H

#include "passes/planner/facts.h"

/* A contest that is ready to begin. */
struct uc_contest uc_contest_for(struct uc_function *function, const struct uc_candidate *nest,
                                 enum uc_aim aim, struct uc_pool *pool);

#endif
