/* Copies of a nest for given trip counts of one of its loops, chosen by a test before the nest. */
#ifndef UCLANG_PASSES_TRANSFORM_COPIES_VERSION_H
#define UCLANG_PASSES_TRANSFORM_COPIES_VERSION_H

#include "passes/llvm/formulas.h"

/* How a loop's trip count follows from values that are known before it starts. */
struct uc_count {
  struct uc_loop *loop;
  LLVMValueRef test;                /* The branch that ends the loop. */
  const struct uc_formula *repeats; /* NULL if there is no such way. */
  int64_t offset;                   /* What the source loop runs beyond `repeats`. */
};

struct uc_count uc_count_of(struct uc_function *function, struct uc_loop *loop);

/* The one value of the count's sole variable that gives this many trips. Returns whether there is
 * such a value. */
bool uc_solve_count(struct uc_function *function, const struct uc_count *count, unsigned trips,
                    int64_t *value);

/* The largest nest up to this size in which the count does not change, or NULL. */
struct uc_loop *uc_steady_nest(struct uc_function *function, const struct uc_count *count,
                               uint64_t max_size);

/* As uc_each_loop, and then the nest itself unless that is NULL. */
void uc_each_in_nest(struct uc_function *function, struct uc_loop *nest,
                     void (*visit)(struct uc_function *, struct uc_loop *, void *), void *data);

/* Gives the nest a copy for each of `trips`, a list as in uc_size_at. With `spares_general`,
 * the heuristic leaves the original loop to LLVM. Ends the life of every uc_loop. */
void uc_version_nest(struct uc_function *function, struct uc_loop *nest,
                     const struct uc_count *count, uint64_t trips, bool spares_general);

/* Marks a nest, or all loops for NULL, as having constants that LLVM's early passes never saw. */
void uc_mark_fresh(struct uc_function *function, struct uc_loop *nest);
/* Makes up for those passes, early unrolling among them. */
void uc_catch_up(struct uc_function *function);

#endif
