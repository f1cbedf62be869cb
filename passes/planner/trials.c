#include "passes/planner/trials.h"
#include "passes/analysis/shapes.h"
#include "passes/cost/cycles.h"
#include "passes/hints.h"
#include "passes/planner/transformation.h"
#include "passes/remarks/remark.h"
#include <math.h>
#include <stdlib.h>

enum {
  /* Instructions up to which a function may be tried whole. */
  LARGEST_FUNCTION = 1500,
  /* Stores that could be a vector's worth. */
  MANY_STORES = 8,
};

static const struct uc_transformation assumption = {.hint = UC_HINT_ASSUMED_TRIPS};

static size_t length(const struct uc_plan *plan) { return plan ? 1 + length(plan->rest) : 0; }

/* Lists the marks in the order in which they were added. */
static struct uc_mark *flatten(const struct uc_plan *plan, struct uc_mark *to) {
  if (!plan)
    return to;
  to = flatten(plan->rest, to);
  *to = (struct uc_mark){plan->loop, plan->transformation->hint, plan->value};
  return to + 1;
}

static void describe(FILE *out, const struct uc_plan *plan) {
  if (plan->rest) {
    describe(out, plan->rest);
    fputs(", ", out);
  }
  plan->transformation->describe(out, plan->value);
  if (!plan->rest || plan->rest->loop != plan->loop)
    fprintf(out, " line %u", uc_site_of(plan->loop).line);
}

static void report(const struct uc_trials *trials, const struct uc_candidate *candidate,
                   double cycles) {
  char *steps = NULL;
  size_t size;
  FILE *out = open_memstream(&steps, &size);
  if (!out)
    return;
  if (candidate->plan)
    describe(out, candidate->plan);
  else
    fputs("clang's choice", out);
  if (fclose(out) == 0)
    uc_report_candidate(trials->function, trials->site, steps, candidate->code, cycles,
                        candidate->gain.speedup, candidate->gain.growth);
  free(steps);
}

bool uc_try(struct uc_trials *trials, struct uc_candidate *candidate) {
  const struct uc_plan *plan = candidate->plan;
  size_t count = length(trials->given) + length(plan);
  struct uc_mark *marks = UC_NEW(trials->pool, struct uc_mark, count);
  flatten(plan, flatten(trials->given, marks));
  const struct uc_machine_code *code = candidate->code = uc_trial_run(
      trials->trial, marks, count, trials->point, !plan && trials->needs_vectors, trials->pool);
  if (!code)
    return false;
  double cycles = uc_cycles(code);
  if (!plan) {
    trials->clangs = code;
    trials->clang_cycles = cycles;
  }
  candidate->evidence = UC_TRIED;
  /* Whether branches are predicted depends on the data, so a gain must hold either way. */
  candidate->gain.speedup = fmin(trials->clang_cycles / cycles,
                                 (trials->clang_cycles + uc_misprediction_cycles(trials->clangs)) /
                                     (cycles + uc_misprediction_cycles(code)));
  candidate->gain.growth = (int64_t)code->bytes - (int64_t)trials->clangs->bytes;
  if (trials->site && trials->function->session->explaining)
    report(trials, candidate, cycles);
  return true;
}

static void assume_trips(struct uc_function *function, struct uc_loop *loop, void *data) {
  struct uc_trials *trials = data;
  struct uc_trips trips = uc_likely_trips(function, loop);
  if ((!trips.exact || trips.early_exits) && !uc_planned(trials->given, &assumption, loop))
    trials->given =
        uc_extend(trials->pool, trials->given, &assumption, loop, uc_usual_trips(trips));
}

bool uc_begin_trials(struct uc_trials *trials) {
  trials->trial = uc_trial_new(trials->function, trials->nest);
  if (!trials->trial)
    return false;
  uc_each_loop(trials->function, trials->nest, assume_trips, trials);
  if (trials->nest)
    assume_trips(trials->function, trials->nest, trials);
  if (!uc_try(trials, &(struct uc_candidate){0}))
    uc_end_trials(trials);
  return trials->clangs;
}

void uc_end_trials(struct uc_trials *trials) { uc_trial_free(trials->trial); }

/* Where trip counts come from tables, the simulation knows their mean. */
static const struct uc_plan *known_trips(const struct uc_plan *plan,
                                         const struct uc_loop_facts *facts) {
  if (facts->decision.estimate.iterations) {
    for (const struct uc_member *member = facts->members; member; member = member->next)
      if (member->entries && !member->bound)
        plan = uc_extend(facts->tree->pool, plan, &assumption, member->loop,
                         (unsigned)(member->iterations / member->entries + 0.5));
    return plan;
  }
  for (const struct uc_loop_facts *child = facts->children; child; child = child->sibling)
    plan = known_trips(plan, child);
  return plan;
}

/* Unrolled, a loop merges with the code around it. That code changes too if a local array becomes
 * registers, or if it stores many values where the loop reads or writes. */
static bool needs_whole_function(const struct uc_loop_facts *nest) {
  struct uc_function *function = nest->tree->function;
  struct uc_pool *pool = nest->tree->pool;
  if (!nest->is_wanted || nest->parent || nest->tree->first->sibling)
    return false;
  UC_EACH_INSTRUCTION(each, nest->loop) {
    if (uc_address_of(each.at))
      *uc_slot(pool, nest, (uintptr_t)uc_object_of(uc_address_of(each.at))) = each.at;
  }
  size_t size = 0, stores = 0;
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function->ir); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
      size += !uc_is_marker(at);
      stores += LLVMIsAStoreInst(at) && !uc_is_inside(nest->loop, at) &&
                *uc_slot(pool, nest, (uintptr_t)uc_object_of(uc_address_of(at)));
    }
  return size <= LARGEST_FUNCTION &&
         (nest->decision.estimate.promoted_arrays || stores >= MANY_STORES);
}

static struct uc_loop *scope_of(const struct uc_loop_facts *nest) {
  if (nest->joined)
    return uc_parent_loop(nest->loop);
  return needs_whole_function(nest) ? NULL : nest->loop;
}

struct uc_trials uc_trials_for(const struct uc_loop_facts *nest) {
  return (struct uc_trials){.function = nest->tree->function,
                            .nest = scope_of(nest),
                            .point = UC_LATE,
                            .pool = nest->tree->pool,
                            .given = known_trips(NULL, nest)};
}
