/* What the planner, the remarks and the trials know of a transformation. Each one is a file or
 * folder in transform/, and a line in transform/table.c. */
#ifndef UCLANG_PASSES_PLANNER_TRANSFORMATION_H
#define UCLANG_PASSES_PLANNER_TRANSFORMATION_H

#include "passes/planner/facts.h"
#include "passes/planner/plan.h"
#include <stdio.h>

struct uc_search;

/* Any function may be NULL. */
struct uc_transformation {
  /* The loop metadata that takes a step's value into a trial, and on to `apply`. */
  const char *hint;
  /* The name of its verdict in a record, where that is UC_TRANSFORMED. */
  const char *outcome;
  /* It applies after the clean-up that follows the others. */
  bool is_late;

  /* Carries out what the policy asks for outright, before any facts are gathered. */
  void (*prepare)(struct uc_function *function);
  /* Offers plans for a loop and those inside it, through uc_propose. Changes no IR. */
  void (*propose)(struct uc_search *search, struct uc_loop_facts *facts);
  /* Looks for a better variant of a candidate that was tried, through uc_improve. */
  void (*refine)(struct uc_search *search, struct uc_loop_facts *facts,
                 struct uc_candidate *candidate);
  /* Hears of the plan that was chosen for a nest, while the facts are still at hand. */
  void (*commit)(struct uc_loop_facts *facts, const struct uc_plan *plan);
  /* Transforms the loops that have the hint. Returns whether the function needs cleaning up. */
  bool (*apply)(struct uc_function *function);
  /* Transforms a loop that still has the hint after the vectorizers. It keeps the blocks as they
   * are, and the loop in LCSSA form. */
  void (*finish)(struct uc_function *function, struct uc_loop *loop);

  /* Words a step, for a list of candidates or a verdict. */
  void (*describe)(FILE *out, unsigned value);
  /* Records the verdict on a loop for which it was chosen. If NULL, a transformation that has an
   * `outcome` gets UC_TRANSFORMED. */
  void (*record)(struct uc_function *function, struct uc_loop_facts *facts,
                 const struct uc_candidate *chosen);
  /* Hears that one of its proposals for a loop was not chosen. */
  void (*decline)(struct uc_loop_facts *facts, const struct uc_candidate *candidate,
                  enum uc_reason reason);
  /* Records why it leaves alone a loop for which nothing was chosen. */
  void (*explain)(struct uc_function *function, struct uc_loop_facts *facts);
};

/* In the order in which they apply; ends in NULL. */
extern const struct uc_transformation *const uc_transformations[];

#define UC_EACH_TRANSFORMATION(each)                                                               \
  for (const struct uc_transformation *const *(each) = uc_transformations; *(each); (each)++)

/* Offers a plan, with its `gain`, `evidence` and `work`. */
void uc_propose(struct uc_search *search, struct uc_candidate candidate);

/* Tries a variant of a candidate, and moves on to it if it is better. */
bool uc_improve(struct uc_search *search, struct uc_candidate *candidate,
                const struct uc_plan *variant, bool must_vectorize);

/* For `apply`: takes the hint off each loop that has it, inner loops first, and calls `rewrite`
 * with its value. Loops are in simplified and LCSSA form then, and `rewrite` may change the
 * function in any way. Returns whether some call returned true. */
bool uc_rewrite_each(struct uc_function *function, const char *hint,
                     bool (*rewrite)(struct uc_function *, struct uc_loop *, unsigned value));

#endif
