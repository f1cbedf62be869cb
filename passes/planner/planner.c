/* Runs the heuristic on a function: splits it into nests that can be judged apart, has a plan found
 * for each, records the decisions and marks the loops. */
#include "passes/hints.h"
#include "passes/planner/frequency.h"
#include "passes/planner/search.h"
#include "passes/remarks/verdicts.h"
#include "passes/requests/caps.h"
#include "passes/rounding/rounding.h"
#include "passes/stages.h"

enum {
  /* An enclosing loop larger than this is left out of a trial, and its inner loops tried alone. */
  LARGEST_CONTEXT = 600,
  /* Larger estimates are not tried merely to check a suggestion. */
  LARGEST_CHECKED = 20000,
};

static bool is_beyond_doubt(const struct uc_candidate *candidate) {
  const struct uc_estimate *estimate = &candidate->decision.estimate;
  return candidate->is_wanted &&
         (candidate->is_forced || (candidate->is_whole && 2 * estimate->after <= estimate->rolled &&
                                   !uc_rounding_is_open(candidate->loop)));
}

/* Whether the loop is the setting in which its inner loops are best judged. */
static bool is_context(struct uc_function *function, const struct uc_candidate *candidate) {
  bool has_wanted = false;
  for (const struct uc_candidate *child = candidate->children; child; child = child->sibling) {
    if (!child->is_wanted && !(child->decision.estimate.iterations && child->is_whole))
      return false;
    has_wanted |= child->is_wanted && !is_beyond_doubt(child);
  }
  if (!has_wanted)
    return false;
  struct uc_body body = uc_survey(function, candidate->loop);
  return body.size <= LARGEST_CONTEXT && !body.calls && uc_can_copy(candidate->loop);
}

/* Whether the heuristic would unroll the loop if its suggested remedy were applied. */
static bool remedy_works(struct uc_function *function, const struct uc_candidate *candidate,
                         struct uc_pool *pool) {
  const struct uc_decision *decision = &candidate->decision;
  if (decision->estimate.before > LARGEST_CHECKED)
    return false;
  struct uc_settings changed = candidate->site.settings;
  changed.at[decision->remedy] =
      (struct uc_setting){.layer = UC_RULE, .value = decision->remedy_value};
  struct uc_settings others = changed;
  others.at[UC_MAX_LOADS] = (struct uc_setting){0}; /* The estimate has counted those. */
  struct uc_decision ignored = {0};
  return uc_cap(function, candidate->loop, &others, 0, UC_SHAPE_COMPLETE, decision->trips,
                &ignored) == decision->trips &&
         uc_would_win(function, candidate, uc_aim_for(function, candidate->loop, &changed), pool);
}

static void record_kept(struct uc_function *function, struct uc_candidate *candidate,
                        struct uc_pool *pool) {
  struct uc_decision *decision = &candidate->decision;
  /* Of a loop in which nothing simplifies, LLVM's own reason says more. */
  bool is_plain =
      !decision->reason || (!uc_savings_percent(&decision->estimate) && !candidate->is_wanted);
  if (!decision->estimate.iterations || is_plain || uc_hint(candidate->loop, UC_HINT_ROLLED, 0))
    return;
  if (decision->has_remedy && !remedy_works(function, candidate, pool))
    decision->has_remedy = false;
  struct uc_decision ignored = {0};
  if (!decision->has_remedy &&
      uc_cap(function, candidate->loop, &candidate->site.settings, UINT32_MAX, UC_SHAPE_COMPLETE,
             decision->trips, &ignored) == decision->trips)
    uc_suggest(decision, UC_UNROLL, UC_UNROLL_FULL);
  uc_record_opinion(function, &candidate->site, candidate->trips.exact, decision);
}

static void record(struct uc_function *function, struct uc_candidate *candidate,
                   const struct uc_result *chosen, const struct uc_candidate *outermost,
                   struct uc_pool *pool) {
  unsigned factor = uc_planned(chosen->plan, candidate->loop, UC_HINT_FACTOR);
  if (factor) {
    uc_record(function, &candidate->site,
              &(struct uc_decision){.action = candidate->trips.exact ? UC_UNROLLED_PARTIALLY
                                                                     : UC_UNROLLED_AT_RUN_TIME,
                                    .author = UC_BY_HEURISTIC,
                                    .trips = candidate->trips.exact,
                                    .factor = factor,
                                    .speedup = chosen->speedup,
                                    .growth = chosen->growth});
  } else if (uc_planned(chosen->plan, candidate->loop, UC_HINT_ROLLED)) {
    struct uc_decision decision = {.author = UC_BY_HEURISTIC,
                                   .reason = UC_WHY_SHORT,
                                   .reached = candidate->span,
                                   .speedup = chosen->speedup,
                                   .growth = chosen->growth};
    uc_record_opinion(function, &candidate->site, UC_ROLLED, &decision);
  } else if (!uc_planned(chosen->plan, candidate->loop, UC_HINT_WHOLE)) {
    record_kept(function, candidate, pool);
  } else {
    struct uc_decision decision = {.action = UC_UNROLLED_COMPLETELY, .with_nest = outermost};
    outermost = outermost ? outermost : candidate;
    decision.author = outermost->decision.author;
    for (const struct uc_member *member = outermost->members; member; member = member->next)
      if (member->loop == candidate->loop)
        decision.trips = decision.factor = member->most_iterations;
    decision.is_bound = decision.with_nest ? !candidate->trips.exact : candidate->decision.is_bound;
    if (!decision.with_nest) {
      decision.estimate = candidate->decision.estimate;
      decision.size = decision.estimate.rolled;
      decision.new_size = decision.estimate.after;
      decision.speedup = chosen->speedup;
      decision.growth = chosen->growth;
    }
    uc_record(function, &candidate->site, &decision);
  }
  for (struct uc_candidate *child = candidate->children; child; child = child->sibling)
    record(function, child, chosen, outermost, pool);
}

static void bequeath(struct uc_function *function, const struct uc_candidate *candidate,
                     const struct uc_plan *plan) {
  if (uc_planned(plan, candidate->loop, UC_HINT_WHOLE))
    uc_hand_up_copies(uc_parent_loop(candidate->loop),
                      candidate->decision.estimate.copies * uc_copies(function, candidate->loop));
  else
    for (const struct uc_candidate *child = candidate->children; child; child = child->sibling)
      bequeath(function, child, plan);
}

static void set_marks(const struct uc_plan *plan) {
  if (!plan)
    return;
  set_marks(plan->rest);
  uc_set_hint(plan->mark.loop, plan->mark.name, plan->mark.value);
}

/* Returns whether some loop is to be unrolled away. */
static bool plan_nest(struct uc_function *function, struct uc_candidate *nest) {
  bool unrolls = false;
  struct uc_pool *pool = uc_pool_new();
  if (nest->is_wanted || nest->doubt || is_context(function, nest)) {
    struct uc_result chosen = is_beyond_doubt(nest)
                                  ? (struct uc_result){.plan = uc_unroll_whole(pool, NULL, nest)}
                                  : uc_search(function, nest, pool);
    if (function->session->explaining)
      record(function, nest, &chosen, NULL, pool);
    bequeath(function, nest, chosen.plan);
    set_marks(chosen.plan);
    unrolls = chosen.plan;
  } else {
    if (function->session->explaining)
      record_kept(function, nest, pool);
    for (struct uc_candidate *child = nest->children; child; child = child->sibling)
      unrolls |= plan_nest(function, child);
  }
  uc_pool_free(pool);
  return unrolls;
}

/* Whether a loop that stays uses a local array which other loops keep in memory. */
static bool awaits_others(const struct uc_candidate *first) {
  for (; first; first = first->sibling)
    if (!uc_hint(first->loop, UC_HINT_WHOLE, 0) &&
        ((first->fits && first->decision.estimate.pinned_arrays) || awaits_others(first->children)))
      return true;
  return false;
}

/* Returns whether the marks, once carried out, may give other loops a better case. */
static bool plan_round(struct uc_function *function, bool is_second) {
  struct uc_pool *pool = uc_pool_new();
  struct uc_candidate *first = uc_assess(function, is_second, pool);
  uc_weigh(function, first);
  bool unrolls = false;
  for (struct uc_candidate *nest = first; nest; nest = nest->sibling)
    unrolls |= plan_nest(function, nest);
  bool again = unrolls && awaits_others(first);
  uc_pool_free(pool);
  return again;
}

void uc_plan_function(struct uc_function *function) {
  if (plan_round(function, false)) {
    uc_apply_plans(function);
    plan_round(function, true);
  }
}
