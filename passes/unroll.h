/* One visit to one loop at one of LLVM's two points, shared by the files that take part in it. */
#ifndef UCLANG_PASSES_UNROLL_H
#define UCLANG_PASSES_UNROLL_H

#include "passes/request.h"

struct uc_visit {
  struct uc_function *function;
  struct uc_loop *loop;
  enum uc_point point;
  struct uc_site site;
  struct uc_request request;
  struct uc_unroller *unroller;
  struct uc_facts facts;
  struct uc_limits limits; /* clang's, with the policy laid over them. */
  struct uc_decision decision;
};

/* Whether the step leaves no loop. */
bool uc_is_complete(const struct uc_visit *visit, const struct uc_step *step);

/* What to do to the loop under the policy, or else why nothing (step.c). */
struct uc_step uc_choose_step(struct uc_visit *visit);

/* A second try for a pragma that LLVM gave up on (step.c). */
struct uc_step uc_rescue_pragma(struct uc_visit *visit);

/* Whether the heuristic keeps LLVM from unrolling the loop completely (hold.c). */
bool uc_holds_back(struct uc_visit *visit);
/* Whether it has done so before, and the grounds still stand (hold.c). */
bool uc_stays_held(struct uc_visit *visit);

/* These fill in why the loop is kept, and what would change that (kept.c). */
void uc_explain_off(struct uc_visit *visit);
void uc_explain_kept(struct uc_visit *visit, bool step_failed);

/* Iterations of the source loop in one pass of a vectorized one; 0 for others (vectorized.c). */
unsigned uc_vector_step(struct uc_loop *loop);

#endif
