/* Finds the best plan that any transformation offers for one loop. */
#ifndef UCLANG_PASSES_PLANNER_SEARCH_H
#define UCLANG_PASSES_PLANNER_SEARCH_H

#include "passes/planner/transformation.h"

/* What the searches in one function share. */
struct uc_searches {
  enum { UC_ROUNDING_UNKNOWN, UC_ROUNDING_KEPT, UC_ROUNDING_AT_RISK } rounding;
  bool is_refined; /* Trials of a loop around have refined clang's choice for those inside. */
};

/* The result has no plan if clang's choice is the best. */
struct uc_candidate uc_search(struct uc_loop_facts *facts, struct uc_searches *searches);

#endif
