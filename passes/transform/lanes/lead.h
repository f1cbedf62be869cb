/* Puts a vector loop ahead of a source loop, which stays for short runs and failed tests. A scalar
 * copy runs the last iterations, at least one, and so computes all that is used after the loop. */
#ifndef UCLANG_PASSES_TRANSFORM_LANES_LEAD_H
#define UCLANG_PASSES_TRANSFORM_LANES_LEAD_H

#include "passes/transform/lanes/lanes.h"

enum { UC_MOST_VECTORS = 2 * UC_MOST_CARRIED + 1 };

struct uc_lead {
  struct uc_lanes *lanes;
  unsigned width;
  unsigned fewest; /* Iterations that repay the way in and out; at least `width`. */
  unsigned most;   /* Iterations that it can cope with; 0 for any number. */
  struct uc_gain gain;

  /* These are needed if there are carried phis. */
  void *data;
  /* Gives the vectors that go from one pass to the next, and returns how many there are. */
  unsigned (*start)(struct uc_pass *setup, void *data, LLVMValueRef *vectors);
  /* Moves them on by a pass, between its loads and its stores. */
  void (*step)(struct uc_pass *pass, void *data, LLVMValueRef *vectors);
  /* Gives each carried phi's value after the last pass. */
  void (*finish)(struct uc_pass *after, void *data, LLVMValueRef *vectors, LLVMValueRef *results);
};

/* Fills in the rest of a lead that has its `lanes`, if the loop is of its kind. */
typedef bool uc_lead_planner(struct uc_lead *lead);

/* Whether the loop has repeating values that LLVM's vectorizer would load lane by lane, or give up
 * on. */
bool uc_hinders_llvm(const struct uc_lanes *lanes);

void uc_propose_lead(struct uc_search *search, struct uc_loop_facts *facts,
                     const struct uc_transformation *transformation, enum uc_key key,
                     uc_lead_planner *plan);
bool uc_write_lead(struct uc_function *function, struct uc_loop *loop, uc_lead_planner *plan);

#endif
