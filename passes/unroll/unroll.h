/* One visit to one loop at one of LLVM's two points, shared by the files that take part in it. */
#ifndef UCLANG_PASSES_UNROLL_UNROLL_H
#define UCLANG_PASSES_UNROLL_UNROLL_H

#include "passes/requests/request.h"
#include "passes/unroll/vectorized.h"

struct uc_visit {
  struct uc_function *function;
  struct uc_loop *loop;
  enum uc_point point;
  struct uc_site site;
  struct uc_request request;
  struct uc_vectorizing vector;
  bool is_leftover; /* It only finishes what another loop has begun, and needs no verdict. */
  struct uc_unroller *unroller;
  struct uc_facts facts;
  struct uc_limits limits; /* clang's, with the policy laid over them. */
  struct uc_decision decision;
};

/* Gives its verdict to a loop that a ThinLTO compile leaves unfinished. */
void uc_leave_to_linker(struct uc_function *function, struct uc_loop *loop);

/* Choosing (step.c) */

/* What to do to the loop under the policy. The decision blames any cap that had a say. */
struct uc_unrolling uc_choose_step(struct uc_visit *visit);
/* A second try for a pragma that LLVM gave up on. */
struct uc_unrolling uc_rescue_pragma(struct uc_visit *visit);
/* Whether the step leaves no loop. */
bool uc_is_complete(const struct uc_visit *visit, const struct uc_unrolling *step);
bool uc_needs_remainder(const struct uc_visit *visit, const struct uc_unrolling *step);
/* Whether the heuristic lowers LLVM's limits because a profile shows the loop to be cold. */
bool uc_is_spared(struct uc_visit *visit);

/* Holding LLVM back (keep_rolled.c) */

/* The harm that unrolling the loop completely might do. */
enum uc_reason uc_harm_of_unrolling(struct uc_visit *visit);
/* Whether the heuristic keeps LLVM from unrolling the loop completely. */
bool uc_keeps_rolled(struct uc_visit *visit);
/* Whether it has done so before, and the grounds still stand. */
bool uc_stays_rolled(struct uc_visit *visit);

/* Explaining (explain.c, remedy.c) */

/* Fills in who forbids unrolling the loop. */
void uc_explain_off(struct uc_visit *visit);
/* Fills in why the loop was left as it is, and what would change that. */
void uc_explain_rolled(struct uc_visit *visit);
/* Adds the heuristic's reason against unrolling the loop completely. Returns whether it had one. */
bool uc_add_opinion(struct uc_visit *visit);
/* Suggests the setting if the loop would be unrolled with it, and returns whether it did. */
bool uc_try_remedy(struct uc_visit *visit, enum uc_key key, uint64_t value);
/* Suggests a request that would be granted, if there is one. */
void uc_find_force(struct uc_visit *visit);
/* Keeps a remedy only for an estimated gain, or where the user's own limit or request is at stake,
 * and notes whether it would lose to a pragma. A change to the source may take its place. */
void uc_settle_advice(struct uc_visit *visit);

#endif
