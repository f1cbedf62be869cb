/* What the planner knows of each loop of a function before anything is proposed. */
#ifndef UCLANG_PASSES_PLANNER_FACTS_H
#define UCLANG_PASSES_PLANNER_FACTS_H

#include "passes/analysis/body.h"
#include "passes/remarks/decision.h"
#include "passes/simulate/simulate.h"

/* The loops of one function. */
struct uc_loop_tree {
  struct uc_function *function;
  struct uc_pool *pool; /* Lasts until the plans are marked on their loops. */
  struct uc_loop_facts *first;
  /* A second look, for loops whose local arrays have only now come free to become registers. */
  bool only_for_arrays;
  bool has_weights;
  uint64_t size; /* Of the function; 0 before the weights, which a profile may make needless. */
};

struct uc_loop_facts {
  struct uc_loop_tree *tree;
  struct uc_loop_facts *parent, *children, *sibling;
  struct uc_loop *loop;
  struct uc_site site;
  struct uc_trips trips;
  bool is_open; /* The heuristic may touch it. */
  bool is_cold; /* Only size counts. */
  double time;  /* Read through uc_weight_of. */

  /* From the simulation of this loop as the outermost of what is unrolled completely. */
  bool is_forced; /* The policy wants it unrolled, but LLVM could not count its trips. */
  bool fits;      /* It can be unrolled within the caps on size and copies. */
  bool is_wanted; /* And there is cause to. */
  bool is_whole;  /* Unrolling it leaves no inner loop. */
  bool is_proposed;
  struct uc_member *members;
  struct uc_decision decision; /* With the estimate, and the reason if it stays a loop. */

  /* The next of the neighbours that may gain if all are unrolled together (partners.c). */
  struct uc_loop_facts *partner;
  bool is_later_partner;
  struct uc_loop_facts *joined; /* The first partner, if these facts stand for all of them. */
};

/* Fills in `first`. */
void uc_gather_facts(struct uc_loop_tree *tree);
/* The same without remarks, which are the planner's to give. */
void uc_gather_quietly(struct uc_loop_tree *tree);
struct uc_loop_facts *uc_facts_of(const struct uc_loop_tree *tree, struct uc_loop *loop);

/* Simulates the loop, and holds the estimate to the percentage cap, the absolute cap and the rest
 * (screen.c). Its inner loops must have been through this. */
void uc_screen_loop(struct uc_loop_facts *facts);

/* Links the partners among a loop and its later siblings. */
void uc_find_partners(struct uc_loop_facts *first);
/* Facts under which they are searched as one. */
struct uc_loop_facts *uc_join_partners(struct uc_loop_facts *first);

/* The loop's share of its function's time; 0 if it is cold, and 1 if a profile shows it hot
 * (frequency.c). */
double uc_weight_of(struct uc_loop_facts *facts);

/* Whether it is an innermost loop that the heuristic may speed up. */
static inline bool uc_is_plain_innermost(const struct uc_loop_facts *facts) {
  return !facts->children && facts->is_open && !facts->is_cold && !facts->tree->only_for_arrays;
}

/* Whether the loop could be vectorized if it had no inner loops, as far as a glance can tell. */
bool uc_looks_vectorizable(const struct uc_loop_facts *facts);

#endif
