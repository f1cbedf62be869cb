/* Unrolls a loop that indexes a table or local array in a cycle, by the length of that cycle, so
 * that each copy has a constant index. */
#include "passes/analysis/shapes.h"
#include "passes/hints.h"
#include "passes/planner/transformation.h"
#include "passes/remarks/verdicts.h"
#include "passes/requests/caps.h"

enum { LONGEST_PERIOD = 32 };

/* What constant operands and vectors may gain. */
static const double HOPED_SPEEDUP = 4;

extern const struct uc_transformation uc_unroll_by_period;

/* Whether the value, perhaps after some arithmetic, picks an element of a table or local array. */
static bool selects_element(LLVMValueRef value, unsigned depth) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAGetElementPtrInst(user)) {
      LLVMValueRef object = uc_object_of(user);
      if (uc_constant_contents(object) || LLVMIsAAllocaInst(object))
        return true;
    } else if (depth && (LLVMIsACastInst(user) || LLVMIsABinaryOperator(user)) &&
               selects_element(user, depth - 1)) {
      return true;
    }
  }
  return false;
}

/* The iterations after which indices like `i & 3` and `i % 3` repeat, or 0. */
static unsigned period_of(struct uc_function *function, struct uc_loop *loop) {
  int64_t period = 0;
  UC_EACH_INSTRUCTION(each, loop) {
    int64_t mask = uc_constant_of(each.at, LLVMAnd), stride;
    int64_t modulus = mask > 0 && mask < LONGEST_PERIOD && !(mask & (mask + 1))
                          ? mask + 1
                          : uc_constant_of(each.at, LLVMURem);
    if (modulus > period && modulus <= LONGEST_PERIOD && selects_element(each.at, 2) &&
        uc_stride(function, loop, LLVMGetOperand(each.at, 0), &stride) && stride)
      period = modulus;
  }
  return period;
}

static void propose(struct uc_search *search, struct uc_loop_facts *facts) {
  struct uc_function *function = facts->tree->function;
  const struct uc_settings *settings = &facts->site.settings;
  const struct uc_trips *trips = &facts->trips;
  if (!uc_is_plain_innermost(facts) || !trips->countable || trips->early_exits ||
      !uc_value(settings, UC_PERIODS, true))
    return;
  unsigned period = period_of(function, facts->loop);
  if (!period || (trips->max && trips->max < 2 * period) ||
      !uc_value(settings, trips->exact ? UC_PARTIAL : UC_RUNTIME, true) ||
      (trips->multiple % period && !uc_value(settings, UC_REMAINDER, true)) ||
      uc_cap(function, facts->loop, settings, 0, UC_SHAPE_WITH_REMAINDER, period,
             &(struct uc_decision){0}) < period)
    return;
  uint64_t work = (uint64_t)period * uc_survey(function, facts->loop).size;
  uc_propose(search,
             (struct uc_candidate){.plan = uc_extend(facts->tree->pool, NULL, &uc_unroll_by_period,
                                                     facts->loop, period),
                                   .gain = {HOPED_SPEEDUP, (int64_t)work},
                                   .work = work});
}

/* The unrolled loop and its remainder may still be vectorized, but not unrolled again. */
static bool unroll(struct uc_function *function, struct uc_loop *loop, unsigned period) {
  struct uc_unrolling step = {.count = period, .runtime = true, .expensive = true, .final = true};
  uc_set_flag(loop, UC_HINT_SETTLED);
  uc_count_copies(function, loop, period, false);
  struct uc_facts facts;
  struct uc_unroller *unroller = uc_unroller_new(function, loop, UC_EARLY, &facts);
  if (facts.obstacle == UC_NO_OBSTACLE)
    uc_apply(unroller, &step);
  uc_unroller_free(unroller);
  return true;
}

static bool apply(struct uc_function *function) {
  if (!uc_rewrite_each(function, UC_HINT_FACTOR, unroll))
    return false;
  uc_run_passes(function, "loop(indvars)");
  return true;
}

static void describe(FILE *out, unsigned period) { fprintf(out, "unroll by %u", period); }

static void record(struct uc_function *function, struct uc_loop_facts *facts,
                   const struct uc_candidate *chosen) {
  uc_record(function, &facts->site,
            &(struct uc_decision){
                .action = facts->trips.exact ? UC_UNROLLED_PARTIALLY : UC_UNROLLED_AT_RUN_TIME,
                .author = UC_BY_HEURISTIC,
                .trips = facts->trips.exact,
                .factor = uc_planned(chosen->plan, &uc_unroll_by_period, facts->loop),
                .speedup = chosen->gain.speedup,
                .growth = chosen->gain.growth});
}

const struct uc_transformation uc_unroll_by_period = {.hint = UC_HINT_FACTOR,
                                                      .propose = propose,
                                                      .apply = apply,
                                                      .describe = describe,
                                                      .record = record};
