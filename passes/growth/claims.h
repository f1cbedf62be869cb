/* Under max_growth, the heuristic must claim room for each change before it makes it. allot.c
 * decides which claims are granted. */
#ifndef UCLANG_PASSES_GROWTH_CLAIMS_H
#define UCLANG_PASSES_GROWTH_CLAIMS_H

#include "passes/growth/ledger.h"
#include "passes/planner/plan.h"

struct uc_decision;

/* A claim is known again by its function and its estimate, which debug information does not change.
 */
struct uc_claim {
  const char *symbol;
  struct uc_gain gain;
  double value;
  unsigned rehearsal, uses; /* In which it first came up, and how often. */
  struct uc_claim *rivals;  /* The first of the claims of which only one can be used. */
  enum { UC_WAITING, UC_ON_TRIAL, UC_GRANTED, UC_TOO_LARGE } state;
  struct uc_claim *next;
};

/* Whether the candidate, which has its `value`, may be used. Candidates that exclude each other
 * share a `rivals` that starts as NULL. */
bool uc_may_grow(struct uc_function *function, const struct uc_candidate *candidate,
                 struct uc_claim **rivals);

/* Records for the loop's verdict that there was no room for this gain. A speedup of 0 is unknown.
 */
void uc_record_refusal(struct uc_function *function, const struct uc_site *site,
                       struct uc_gain gain);

/* The same for each loop of a plan. */
void uc_record_refused_plan(struct uc_function *function, const struct uc_candidate *candidate);

/* Claims room for a copy that is made for the sake of this loop, or else records the refusal.
 * `weight` is as in uc_objective. */
bool uc_may_add_copy(struct uc_function *function, const struct uc_site *site, struct uc_gain gain,
                     double weight);

/* Makes max_growth the decision's reason, if it has stopped the loop in this function. */
void uc_explain_refusal(struct uc_function *function, struct uc_site *site,
                        struct uc_decision *decision);

#endif
