/* Tries the plans that could win for one nest: each level of wanted loops unrolled, and for each
 * the ways to vectorize what is left. */
#include "passes/planner/search.h"
#include "passes/cost/cycles.h"
#include "passes/hints.h"
#include "passes/planner/doubt.h"
#include "passes/planner/scene.h"
#include "passes/requests/caps.h"
#include "passes/rounding/rounding.h"
#include <string.h>

enum {
  /* Plans unroll the outermost wanted loops, or those up to this many levels further in. */
  DEEPEST_LEVEL = 2,
  /* Each of up to this many unrolled loops is also tried rolled. */
  MOST_LEFT_OUT = 4,
  /* Lanes to ask for where the vectorizer finds no width worth its while. */
  FORCED_WIDTH = 8,
  WIDEST = 64,
};

/* Narrower sums and other widths make up for this factor at most, so a result further behind the
 * best is let go. */
static const double HOPELESS = 2;

const struct uc_plan *uc_unroll_whole(struct uc_pool *pool, const struct uc_plan *plan,
                                      const struct uc_candidate *candidate) {
  for (const struct uc_member *member = candidate->members; member; member = member->next)
    if (!member->stays)
      plan = uc_extend(pool, plan, member->loop, UC_HINT_WHOLE,
                       member->most_iterations ? member->most_iterations : 1);
  return plan;
}

unsigned uc_planned(const struct uc_plan *plan, const struct uc_loop *loop, const char *hint) {
  for (; plan; plan = plan->rest)
    if (plan->mark.loop == loop && !strcmp(plan->mark.name, hint))
      return plan->mark.value;
  return 0;
}

/* Unrolls the wanted loops that lie inside `level` others, but for `left_out`. */
static const struct uc_plan *plan_level(struct uc_pool *pool, const struct uc_plan *plan,
                                        const struct uc_candidate *candidate, unsigned level,
                                        const struct uc_candidate *left_out) {
  bool counts = candidate->is_wanted && candidate != left_out;
  if (counts && !level)
    return uc_unroll_whole(pool, plan, candidate);
  for (const struct uc_candidate *child = candidate->children; child; child = child->sibling)
    plan = plan_level(pool, plan, child, level - counts, left_out);
  return plan;
}

/* The loop that the vectorizer will meet under a plan, if there is just one and it is free. */
static const struct uc_candidate *survivor(const struct uc_plan *plan,
                                           const struct uc_candidate *candidate) {
  if (uc_planned(plan, candidate->loop, UC_HINT_WHOLE))
    return NULL;
  const struct uc_candidate *rolled = NULL;
  for (const struct uc_candidate *child = candidate->children; child; child = child->sibling) {
    if (uc_planned(plan, child->loop, UC_HINT_WHOLE))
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

/* Doubles the width while that gains, at the expense of interleaving, so that short runs still
 * reach the vector loop. */
static void widen(struct uc_contest *contest, struct uc_result *result,
                  const struct uc_candidate *candidate) {
  struct uc_loop *loop = candidate->loop;
  unsigned widest =
      candidate->trips.max && candidate->trips.max < WIDEST ? candidate->trips.max : WIDEST;
  const struct uc_plan *base = result->plan, *plan;
  do {
    const struct uc_machine_code *code = result->code;
    if (code->vectorized_loops != 1 || !code->width || 2 * code->width > widest)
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
  bool holds_copies = candidate->children || uc_holds_copies(function, loop);
  bool scatters = uc_strides(function, loop, loop).scattered || body.uses_locals;
  bool was_vectorized = result.code->vectorized_loops;
  if (was_vectorized && holds_copies && scatters) {
    struct uc_result scalar = result;
    improve(contest, &scalar, uc_extend(contest->pool, plan, loop, UC_HINT_WIDTH, 1), false);
  }
  /* A width in the metadata would license reordering of floating-point sums. */
  if (!was_vectorized && candidate->children && !body.has_float && !body.carried &&
      result.code->is_vectorizable)
    improve(contest, &result, uc_extend(contest->pool, plan, loop, UC_HINT_WIDTH, FORCED_WIDTH),
            true);
  if (!result.code->vectorized_loops || result.merit * HOPELESS < contest->best.merit)
    return;
  if (uc_has_narrow_data(&body) && holds_copies && body.narrowest <= 8)
    improve(contest, &result, uc_extend(contest->pool, result.plan, loop, UC_HINT_NARROW, 1), true);
  if (uc_has_narrow_data(&body))
    widen(contest, &result, candidate);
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

/* A vector loop, and the tests that lead to it, can cost more than all the iterations. */
static const struct uc_plan *keep_scalar(struct uc_pool *pool, struct uc_loop *loop) {
  const struct uc_plan *plan = uc_extend(pool, NULL, loop, UC_HINT_WIDTH, 1);
  plan = uc_extend(pool, plan, loop, UC_LLVM_INTERLEAVE, 1);
  return uc_extend(pool, plan, loop, UC_HINT_ROLLED, 1);
}

static void try_period(struct uc_contest *contest, const struct uc_candidate *candidate) {
  const struct uc_settings *settings = &candidate->site.settings;
  bool divides = candidate->trips.multiple % candidate->span == 0;
  struct uc_decision ignored = {0};
  if (!uc_value(settings, candidate->trips.exact ? UC_PARTIAL : UC_RUNTIME, true) ||
      !(divides || uc_value(settings, UC_REMAINDER, true)) ||
      uc_cap(contest->function, candidate->loop, settings, 0, UC_SHAPE_WITH_REMAINDER,
             candidate->span, &ignored) < candidate->span)
    return;
  struct uc_result result = uc_try(
      contest, uc_extend(contest->pool, NULL, candidate->loop, UC_HINT_FACTOR, candidate->span));
  uc_enter(contest, &result);
}

/* Tries what could be done without unrolling anything away. */
static void try_rolled(struct uc_contest *contest, const struct uc_candidate *nest) {
  if (nest->doubt == UC_DOUBT_PERIOD)
    try_period(contest, nest);
  else if (nest->doubt != UC_DOUBT_SHORT)
    vary_vectorizing(contest, nest, contest->clangs);
  else if (contest->clangs.code->vectorized_loops) {
    struct uc_result result = uc_try(contest, keep_scalar(contest->pool, nest->loop));
    uc_enter(contest, &result);
  }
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

static const struct uc_candidate *first_wanted(const struct uc_candidate *candidate) {
  const struct uc_candidate *found = candidate->is_wanted ? candidate : NULL;
  for (const struct uc_candidate *child = candidate->children; child && !found;
       child = child->sibling)
    found = first_wanted(child);
  return found;
}

/* Notes on each wanted loop the reason to keep it, with the first trial that unrolled it. */
static void note_result(struct uc_candidate *candidate, enum uc_reason reason,
                        const struct uc_result *result) {
  struct uc_decision *decision = &candidate->decision;
  bool is_unrolled = uc_planned(result->plan, candidate->loop, UC_HINT_WHOLE);
  if (candidate->is_wanted && !decision->speedup) {
    decision->reason = reason;
    decision->has_remedy = false;
    decision->speedup = is_unrolled ? result->speedup : 0;
    decision->growth = is_unrolled ? result->growth : 0;
  }
  for (struct uc_candidate *child = candidate->children; child; child = child->sibling)
    note_result(child, reason, result);
}

/* A sum that is vectorized in order rounds its products, unlike the scalar code. Other plans can do
 * the same only if it is clear which loop that is, and no iteration is left to scalar code. */
static struct uc_loop *loop_with_rounded_products(const struct uc_candidate *nest,
                                                  const struct uc_machine_code *clangs) {
  while (nest->children && !nest->children->sibling)
    nest = nest->children;
  return nest->children || clangs->vectorized_loops != 1 || clangs->has_scalar_multiply_add
             ? NULL
             : nest->loop;
}

struct uc_result uc_search(struct uc_function *function, struct uc_candidate *nest,
                           struct uc_pool *pool) {
  if (nest->doubt == UC_DOUBT_TAIL && !nest->is_wanted)
    return (struct uc_result){.plan = keep_scalar(pool, nest->loop)};
  const struct uc_candidate *subject = first_wanted(nest) ? first_wanted(nest) : nest;
  struct uc_contest contest = uc_contest_for(function, nest, subject->aim, pool);
  contest.site = &subject->site;
  contest.needs_vectors = !subject->is_wanted && nest->doubt != UC_DOUBT_PERIOD;
  if (!uc_begin_contest(&contest)) {
    note_result(nest, UC_WHY_NO_TRIAL, &contest.best);
    return contest.best;
  }
  struct uc_loop *rounding = NULL;
  if (contest.clangs.code->reduces_floats && uc_rounding_is_open(nest->loop)) {
    rounding = loop_with_rounded_products(nest, contest.clangs.code);
    if (!rounding) {
      uc_end_contest(&contest);
      note_result(nest, UC_WHY_ROUNDING, &contest.best);
      return (struct uc_result){0};
    }
    contest.given = uc_extend(pool, contest.given, rounding, UC_HINT_ROUNDED_PRODUCTS, 1);
  }
  try_rolled(&contest, nest);
  /* From the inside out: the smaller plan wins a tie. */
  for (unsigned level = DEEPEST_LEVEL + 1; level--;) {
    const struct uc_plan *plan = plan_level(pool, NULL, nest, level, NULL);
    if (!plan)
      continue;
    struct uc_result result = try_unrolling(&contest, nest, plan);
    note_result(nest, UC_WHY_NO_GAIN, &result);
    if (level == nest->is_wanted)
      try_leaving_out(&contest, nest, level);
  }
  uc_end_contest(&contest);

  if (!contest.best.plan)
    return (struct uc_result){0};
  if (rounding)
    contest.best.plan = uc_extend(pool, contest.best.plan, rounding, UC_HINT_ROUNDED_PRODUCTS, 1);
  return contest.best;
}

bool uc_would_win(struct uc_function *function, const struct uc_candidate *candidate,
                  enum uc_aim aim, struct uc_pool *pool) {
  struct uc_contest contest = uc_contest_for(function, candidate, aim, pool);
  if (!uc_begin_contest(&contest))
    return false;
  struct uc_result result = uc_try(&contest, uc_unroll_whole(pool, NULL, candidate));
  uc_end_contest(&contest);
  return uc_enter(&contest, &result);
}
