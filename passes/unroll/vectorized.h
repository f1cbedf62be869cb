/* Follows loops through the vectorizer, which turns one into a main loop and up to two remainders,
 * or into no loop at all. */
#ifndef UCLANG_PASSES_UNROLL_VECTORIZED_H
#define UCLANG_PASSES_UNROLL_VECTORIZED_H

#include "passes/remarks/decision.h"

struct uc_vectorizing {
  unsigned step; /* Of a main loop, the source iterations per pass; 1 for scalable vectors. */
  bool is_remainder;
  bool is_scalar;        /* The main loop is only interleaved. */
  unsigned chosen_width; /* These two are the heuristic's doing. */
  bool is_narrowed;
};

/* Puts settings into LLVM's terms for a loop that has lost its metadata, or that LLVM has made. */
void uc_restore_hints(struct uc_loop *loop, const struct uc_settings *settings);

struct uc_vectorizing uc_vectorizing_of(struct uc_loop *loop);

/* Adds what the vectorizer did to a decision on what it left. */
void uc_describe_vectorizing(const struct uc_vectorizing *vector, struct uc_decision *decision);

#endif
