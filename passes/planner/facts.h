/* The first stage of the heuristic: which loops are worth unrolling completely, by simulation. */
#ifndef UCLANG_PASSES_PLANNER_FACTS_H
#define UCLANG_PASSES_PLANNER_FACTS_H

#include "passes/analysis/body.h"
#include "passes/planner/trials.h"

enum uc_doubt {
  UC_NO_DOUBT,
  UC_DOUBT_WIDTH,  /* Another vector width, or none, may be better. */
  UC_DOUBT_SHORT,  /* It runs at most `span` times. */
  UC_DOUBT_TAIL,   /* Likewise, which LLVM does not see: its vector code could hardly ever run. */
  UC_DOUBT_PERIOD, /* It indexes a table or local array in a cycle of `span` iterations. */
};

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
  bool is_hot;    /* A profile says so. */
  enum uc_doubt doubt;
  unsigned span;
  double work;       /* A guess at the instructions run per entry. */
  double prominence; /* Up to 1: grows with its share of the function's work. */
  enum uc_aim aim;
  struct uc_member *members;   /* As simulated with this loop outermost. */
  struct uc_decision decision; /* With the estimate, and the reason if it is not wanted. */
};

/* Simulates each loop of the function as the outermost of what is unrolled, and returns the first.
 * With `only_for_arrays`, no loop is wanted unless it turns a local array into registers. */
struct uc_candidate *uc_assess(struct uc_function *function, bool only_for_arrays,
                               struct uc_pool *pool);

/* What a trial must show of a loop with these settings. */
enum uc_aim uc_aim_for(struct uc_function *function, struct uc_loop *loop,
                       const struct uc_settings *settings);

#endif
