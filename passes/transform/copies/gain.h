/* What a copy with known values is expected to bring, and whether that is worth its size. */
#ifndef UCLANG_PASSES_TRANSFORM_COPIES_GAIN_H
#define UCLANG_PASSES_TRANSFORM_COPIES_GAIN_H

#include "passes/planner/plan.h"

/* Whether the heuristic may make copies for the sake of this loop. */
bool uc_may_specialize(struct uc_function *function, struct uc_loop *loop);

/* One run of a nest that is unrolled away in the copy. Sizes leave out counters and their tests. */
struct uc_run {
  struct uc_loop *nest;
  double before, after;
  double entries, iterations; /* Of those of its loops whose counts only the copy knows. */
  double longest;             /* The most iterations of an innermost loop. */
  bool reads_table;
};

/* Instructions that the run takes. */
struct uc_times {
  double general, copy;
};

struct uc_times uc_times_of(struct uc_function *function, const struct uc_run *run);

/* As uc_weight_of, where no facts are at hand. */
double uc_weight_in_function(struct uc_function *function, struct uc_loop *loop);

/* `weight` is as in uc_objective. */
bool uc_copy_pays(struct uc_gain gain, double weight, const struct uc_settings *settings);

/* Notes what the loops of a function are like, before it is given constants. */
void uc_note_general_loops(struct uc_function *function);
/* What its loops have gained since, by simulation. The growth is that of unrolling them. */
struct uc_gain uc_gain_of_constants(struct uc_function *function);

#endif
