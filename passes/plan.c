/* The second stage of the heuristic. For each nest with a loop worth unrolling, or with doubt about
 * how to vectorize it, tries the plans that could win and marks the loops with the best. */
#include "passes/candidate.h"
#include "passes/caps.h"
#include "passes/cost.h"
#include "passes/hints.h"
#include "passes/ledger.h"
#include "passes/request.h"
#include "passes/stages.h"
#include <string.h>

enum {
  /* Plans unroll the outermost wanted loops, or those up to this many levels further in. */
  DEEPEST_LEVEL = 2,
  /* Each of up to this many unrolled loops is also tried rolled. */
  MOST_LEFT_OUT = 4,
  /* An enclosing loop larger than this is left out of a trial, and its inner loops tried alone. */
  LARGEST_CONTEXT = 600,
  /* Copies of an inner body from which on the vectorizer's own choice is in doubt. */
  MANY_COPIES = 8,
  /* Lanes to ask for where the vectorizer finds no width worth its while. */
  FORCED_WIDTH = 8,
  WIDEST = 64,
  /* Larger estimates are not tried merely to check a suggestion. */
  LARGEST_CHECKED = 20000,
};

static const struct uc_plan *unroll_whole(struct uc_pool *pool, const struct uc_plan *plan,
                                          const struct uc_candidate *candidate) {
  for (const struct uc_member *member = candidate->members; member; member = member->next)
    if (!member->stays)
      plan = uc_extend(pool, plan, member->loop, UC_HINT_WHOLE,
                       member->most_iterations ? member->most_iterations : 1);
  return plan;
}

static bool unrolls(const struct uc_plan *plan, const struct uc_loop *loop) {
  for (; plan; plan = plan->rest)
    if (plan->mark.loop == loop && !strcmp(plan->mark.name, UC_HINT_WHOLE))
      return true;
  return false;
}

/* Unrolls the wanted loops that lie inside `level` others, but for `left_out`. */
static const struct uc_plan *plan_level(struct uc_pool *pool, const struct uc_plan *plan,
                                        const struct uc_candidate *candidate, unsigned level,
                                        const struct uc_candidate *left_out) {
  bool counts = candidate->is_wanted && candidate != left_out;
  if (counts && !level)
    return unroll_whole(pool, plan, candidate);
  for (const struct uc_candidate *child = candidate->children; child; child = child->sibling)
    plan = plan_level(pool, plan, child, level - counts, left_out);
  return plan;
}

/* The loop that the vectorizer will meet under a plan, if there is just one and it is free. */
static const struct uc_candidate *survivor(const struct uc_plan *plan,
                                           const struct uc_candidate *candidate) {
  if (unrolls(plan, candidate->loop))
    return NULL;
  const struct uc_candidate *rolled = NULL;
  for (const struct uc_candidate *child = candidate->children; child; child = child->sibling) {
    if (unrolls(plan, child->loop))
      continue;
    if (rolled)
      return NULL;
    rolled = child;
  }
  if (rolled)
    return survivor(plan, rolled);
  return candidate->is_open && !uc_has_vector_hints(candidate->loop) ? candidate : NULL;
}

/* Tries a variant of a result, and moves on to it if it is better. */
static bool improve(struct uc_contest *contest, struct uc_result *result,
                    const struct uc_plan *plan, bool must_vectorize) {
  struct uc_result variant = uc_try(contest, plan);
  if (!variant.code || (must_vectorize && !variant.code->vectorized_loops))
    return false;
  uc_enter(contest, &variant);
  if (variant.merit <= result->merit)
    return false;
  *result = variant;
  return true;
}

static bool has_narrow_data(const struct uc_body *body) {
  return !body->has_float && body->narrowest && body->narrowest < body->widest_sum;
}

/* Doubles the width while that gains, at the expense of interleaving, so that short runs still
 * reach the vector loop. */
static void widen(struct uc_contest *contest, struct uc_result *result, struct uc_loop *loop) {
  const struct uc_plan *base = result->plan, *plan;
  do {
    const struct uc_machine_code *code = result->code;
    if (code->vectorized_loops != 1 || !code->width || code->width >= WIDEST)
      return;
    plan = uc_extend(contest->pool, base, loop, UC_HINT_WIDTH, 2 * code->width);
    plan = uc_extend(contest->pool, plan, loop, UC_LLVM_INTERLEAVE, (code->interleave + 1) / 2);
  } while (improve(contest, result, plan, true));
}

/* The vectorizer costs one instruction at a time. It sees neither what the code generator fuses nor
 * that straight-line vectorizing would do better. */
static void vary_vectorizing(struct uc_contest *contest, const struct uc_candidate *nest,
                             struct uc_result result) {
  struct uc_function *function = contest->function;
  const struct uc_candidate *candidate = survivor(result.plan, nest);
  if (!result.code || !candidate || contest->aim == UC_AIM_SIZE ||
      !uc_looks_vectorizable(function, candidate))
    return;
  struct uc_loop *loop = candidate->loop;
  const struct uc_plan *plan = result.plan;
  struct uc_body body = uc_survey(function, loop);
  bool holds_copies = candidate->children || uc_copies(function, loop) >= MANY_COPIES;
  bool scatters = uc_strides(function, loop, loop).scattered || body.uses_locals;
  bool was_vectorized = result.code->vectorized_loops;
  if (was_vectorized && holds_copies && scatters) {
    struct uc_result scalar = result;
    improve(contest, &scalar, uc_extend(contest->pool, plan, loop, UC_HINT_WIDTH, 1), false);
  }
  /* A width in the metadata would license reordering of floating-point sums. */
  if (!was_vectorized && candidate->children && !body.has_float && !body.carried)
    improve(contest, &result, uc_extend(contest->pool, plan, loop, UC_HINT_WIDTH, FORCED_WIDTH),
            true);
  if (!result.code->vectorized_loops)
    return;
  if (has_narrow_data(&body) && holds_copies && body.narrowest <= 8)
    improve(contest, &result, uc_extend(contest->pool, result.plan, loop, UC_HINT_NARROW, 1), true);
  if (has_narrow_data(&body))
    widen(contest, &result, loop);
  if (result.code->interleave > 1 && uc_spills(result.code) && holds_copies)
    improve(contest, &result, uc_extend(contest->pool, result.plan, loop, UC_LLVM_INTERLEAVE, 1),
            true);
}

static struct uc_result try_unrolling(struct uc_contest *contest, const struct uc_candidate *nest,
                                      const struct uc_plan *plan) {
  struct uc_result result = uc_try(contest, plan);
  uc_enter(contest, &result);
  vary_vectorizing(contest, nest, result);
  return result;
}

/* Several loops unrolled together may hide one that does not pay its way. */
static void try_leaving_out(struct uc_contest *contest, const struct uc_candidate *nest,
                            unsigned level) {
  unsigned wanted = 0;
  for (const struct uc_candidate *child = nest->children; child; child = child->sibling)
    wanted += child->is_wanted;
  if (wanted < 2 || wanted > MOST_LEFT_OUT)
    return;
  for (const struct uc_candidate *child = nest->children; child; child = child->sibling)
    if (child->is_wanted)
      try_unrolling(contest, nest, plan_level(contest->pool, NULL, nest, level, child));
}

/* Where trip counts come from tables, the simulation knows their mean. */
static const struct uc_plan *known_trips(struct uc_pool *pool, const struct uc_plan *plan,
                                         const struct uc_candidate *candidate) {
  if (candidate->decision.estimate.iterations) {
    for (const struct uc_member *member = candidate->members; member; member = member->next)
      if (member->entries)
        plan = uc_extend(pool, plan, member->loop, UC_HINT_ASSUMED_TRIPS,
                         (unsigned)(member->iterations / member->entries + 0.5));
    return plan;
  }
  for (const struct uc_candidate *child = candidate->children; child; child = child->sibling)
    plan = known_trips(pool, plan, child);
  return plan;
}

static struct uc_contest contest_for(struct uc_function *function, const struct uc_candidate *nest,
                                     enum uc_aim aim, struct uc_pool *pool) {
  return (struct uc_contest){.function = function,
                             .nest = nest->loop,
                             .point = UC_LATE,
                             .aim = aim,
                             .pool = pool,
                             .given = known_trips(pool, NULL, nest)};
}

static const struct uc_candidate *first_wanted(const struct uc_candidate *candidate) {
  const struct uc_candidate *found = candidate->is_wanted ? candidate : NULL;
  for (const struct uc_candidate *child = candidate->children; child && !found;
       child = child->sibling)
    found = first_wanted(child);
  return found;
}

/* Notes on each wanted loop what the trials showed. */
static void note_result(struct uc_candidate *candidate, enum uc_reason reason,
                        const struct uc_result *result) {
  if (candidate->is_wanted) {
    candidate->decision.reason = reason;
    candidate->decision.has_remedy = false;
    candidate->decision.speedup = result->speedup;
    candidate->decision.growth = result->growth;
  }
  for (struct uc_candidate *child = candidate->children; child; child = child->sibling)
    note_result(child, reason, result);
}

static struct uc_result hold_contest(struct uc_function *function, struct uc_candidate *nest,
                                     struct uc_pool *pool) {
  const struct uc_candidate *subject = first_wanted(nest) ? first_wanted(nest) : nest;
  struct uc_contest contest = contest_for(function, nest, subject->aim, pool);
  contest.site = &subject->site;
  if (!uc_begin_contest(&contest)) {
    note_result(nest, UC_WHY_NO_TRIAL, &contest.best);
    return contest.best;
  }
  struct uc_result runner_up = {0};
  vary_vectorizing(&contest, nest, contest.clangs);
  /* From the inside out: the smaller plan wins a tie. */
  for (unsigned level = DEEPEST_LEVEL + 1; level--;) {
    const struct uc_plan *plan = plan_level(pool, NULL, nest, level, NULL);
    struct uc_result result = plan ? try_unrolling(&contest, nest, plan) : runner_up;
    runner_up = result.merit > runner_up.merit ? result : runner_up;
    if (level == nest->is_wanted)
      try_leaving_out(&contest, nest, level);
  }
  uc_end_contest(&contest);
  note_result(nest, UC_WHY_NO_GAIN, &runner_up);
  return contest.best.plan ? contest.best : (struct uc_result){0};
}

static bool is_beyond_doubt(const struct uc_candidate *candidate) {
  const struct uc_estimate *estimate = &candidate->decision.estimate;
  return candidate->is_wanted &&
         (candidate->is_forced || (candidate->is_whole && 2 * estimate->after <= estimate->rolled));
}

static bool doubts_vectorizer(struct uc_function *function, const struct uc_candidate *candidate) {
  if (candidate->children || !candidate->is_open || candidate->aim == UC_AIM_SIZE ||
      uc_has_vector_hints(candidate->loop) || !uc_looks_vectorizable(function, candidate))
    return false;
  struct uc_body body = uc_survey(function, candidate->loop);
  if (uc_copies(function, candidate->loop) >= MANY_COPIES)
    return has_narrow_data(&body) ||
           uc_strides(function, candidate->loop, candidate->loop).scattered;
  /* Sums of products of narrow data have instructions of their own. */
  return has_narrow_data(&body) && body.carried && body.multiplies && !body.stores &&
         !uc_strides(function, candidate->loop, candidate->loop).scattered;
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
  struct uc_contest contest =
      contest_for(function, candidate, uc_aim_for(function, candidate->loop, &changed), pool);
  if (!uc_begin_contest(&contest))
    return false;
  struct uc_result result = uc_try(&contest, unroll_whole(pool, NULL, candidate));
  uc_end_contest(&contest);
  return uc_enter(&contest, &result);
}

static void record_kept(struct uc_function *function, struct uc_candidate *candidate,
                        struct uc_pool *pool) {
  struct uc_decision *decision = &candidate->decision;
  /* Of a loop in which nothing simplifies, LLVM's own reason says more. */
  bool is_plain = !uc_savings_percent(&decision->estimate) && !candidate->is_wanted;
  if (!decision->estimate.iterations || is_plain || uc_hint(candidate->loop, UC_HINT_HELD, 0))
    return;
  if (decision->has_remedy && !remedy_works(function, candidate, pool))
    decision->has_remedy = false;
  struct uc_decision ignored = {0};
  if (!decision->has_remedy &&
      uc_cap(function, candidate->loop, &candidate->site.settings, UINT32_MAX, UC_SHAPE_COMPLETE,
             decision->trips, &ignored) == decision->trips)
    uc_suggest(decision, UC_UNROLL, UC_UNROLL_FULL);
  uc_record_opinion(function, &candidate->site, decision);
}

static void record(struct uc_function *function, struct uc_candidate *candidate,
                   const struct uc_result *chosen, const struct uc_candidate *outermost,
                   struct uc_pool *pool) {
  if (!unrolls(chosen->plan, candidate->loop)) {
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
  if (unrolls(plan, candidate->loop))
    uc_bequeath_copies(uc_parent_loop(candidate->loop),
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

static void plan_nest(struct uc_function *function, struct uc_candidate *nest,
                      struct uc_pool *pool) {
  struct uc_result chosen = {0};
  if (is_beyond_doubt(nest)) {
    chosen.plan = unroll_whole(pool, NULL, nest);
  } else if (nest->is_wanted || is_context(function, nest) || doubts_vectorizer(function, nest)) {
    chosen = hold_contest(function, nest, pool);
  } else {
    if (function->session->explaining)
      record_kept(function, nest, pool);
    for (struct uc_candidate *child = nest->children; child; child = child->sibling)
      plan_nest(function, child, pool);
    return;
  }
  if (function->session->explaining)
    record(function, nest, &chosen, NULL, pool);
  bequeath(function, nest, chosen.plan);
  set_marks(chosen.plan);
}

void uc_plan_function(struct uc_function *function) {
  struct uc_loop *loop;
  for (size_t i = 0; (loop = uc_child_loop(function, NULL, i)); i++) {
    struct uc_pool *pool = uc_pool_new();
    plan_nest(function, uc_assess(function, loop, pool), pool);
    uc_pool_free(pool);
  }
}
