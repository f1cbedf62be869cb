/* The first stage of the heuristic: which loops are worth unrolling completely, by simulation. */
#ifndef UCLANG_PASSES_CANDIDATE_H
#define UCLANG_PASSES_CANDIDATE_H

#include "passes/body.h"
#include "passes/contest.h"

struct uc_candidate {
  struct uc_loop *loop;
  struct uc_site site;
  struct uc_trips trips;
  struct uc_candidate *children, *sibling;

  bool is_open;   /* The heuristic may touch it. */
  bool is_forced; /* The policy wants it unrolled, but LLVM could not count its trips. */
  bool fits;      /* It can be unrolled within the caps on size and copies. */
  bool is_wanted; /* And there is cause to. */
  bool is_whole;  /* Unrolling it leaves no inner loop. */
  enum uc_aim aim;
  struct uc_member *members;   /* As simulated with this loop outermost. */
  struct uc_decision decision; /* With the estimate, and the reason if it is not wanted. */
};

/* Simulates each loop of a nest, as the outermost of what is unrolled. */
struct uc_candidate *uc_assess(struct uc_function *function, struct uc_loop *loop,
                               struct uc_pool *pool);

/* What a trial must show of a loop with these settings. */
enum uc_aim uc_aim_for(struct uc_function *function, struct uc_loop *loop,
                       const struct uc_settings *settings);

/* Whether the loop could be vectorized if it had no inner loops, as far as a glance can tell. */
bool uc_looks_vectorizable(struct uc_function *function, const struct uc_candidate *candidate);

#endif
