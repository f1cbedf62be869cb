/* Compares ways to compile one nest with clang's way, by trying each in a scratch copy. */
#ifndef UCLANG_PASSES_PLANNER_TRIALS_H
#define UCLANG_PASSES_PLANNER_TRIALS_H

#include "passes/cost/machine.h"
#include "passes/remarks/decision.h"

/* A way to compile a nest: the marks to set on its loops. Plans share their tails. */
struct uc_plan {
  struct uc_mark mark;
  const struct uc_plan *rest;
};

struct uc_result {
  const struct uc_plan *plan;
  const struct uc_machine_code *code; /* NULL if the trial failed or was not run. */
  double speedup;                     /* These are relative to clang's choice. */
  int64_t growth;
  double merit; /* Speed weighed against size. clang's choice has 1. */
};

/* What a plan must achieve to be chosen. */
enum uc_aim {
  UC_AIM_BALANCE, /* a clear gain in speed that is worth its size */
  UC_AIM_SPEED,   /* no loss in speed */
  UC_AIM_SIZE,    /* smaller code */
};

struct uc_contest {
  struct uc_function *function;
  struct uc_loop *nest;       /* NULL for the whole function. */
  const struct uc_site *site; /* Where the candidates are reported, or NULL. */
  enum uc_point point;
  enum uc_aim aim;
  double prominence;  /* Up to 1. Growth weighs more where the nest matters less. */
  bool needs_vectors; /* There is nothing to improve unless clang's choice is vectorized. */
  struct uc_pool *pool;
  const struct uc_plan *given; /* Marks that every trial gets. */

  struct uc_trial *trial;
  struct uc_result clangs, best;
  double clang_cycles;
  size_t spent; /* Bytes of machine code generated so far. */
};

const struct uc_plan *uc_extend(struct uc_pool *pool, const struct uc_plan *plan,
                                struct uc_loop *loop, const char *hint, unsigned value);

/* Tries clang's choice, given the first group of fields. If that fails, there is nothing to end. */
bool uc_begin_contest(struct uc_contest *contest);
void uc_end_contest(struct uc_contest *contest);

/* Tries a plan, unless the contest's budget is spent. */
struct uc_result uc_try(struct uc_contest *contest, const struct uc_plan *plan);
/* Makes the result the best if it is. Returns whether it did. */
bool uc_enter(struct uc_contest *contest, const struct uc_result *result);

#endif
