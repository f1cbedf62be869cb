/* The module's entry points: one nest from Polly's model, through the steps, to new code. */
#include "passes/hints.h"
#include "passes/polly/steps.h"
#include <isl/options.h>
#include <string.h>

/* Operations, as isl counts them, for choosing a schedule and again for laying out its loops. */
enum { BUDGET = 3000000 };
/* Bounds on the terms of a schedule, which keep isl's search short. */
enum { LARGEST_COEFFICIENT = 4, LARGEST_CONSTANT = 20 };

static bool anyone_asks_for(const struct uc_nest *nest, enum uc_key key) {
  const struct uc_nest_loop *loop = nest->loops;
  while (loop && !uc_asks_for(&loop->site.settings, key))
    loop = loop->next;
  return loop;
}

/* Whether a loop refuses Polly, and no stronger request stands on a loop around it. */
static bool is_exempt(const struct uc_nest_loop *loop) {
  const struct uc_settings *own = &loop->site.settings;
  bool is_overruled = !uc_is_set(own, UC_POLLY) || uc_asks_for(own, UC_POLLY), is_asked = false;
  while (!is_overruled && (loop = loop->parent)) {
    const struct uc_settings *outer = &loop->site.settings;
    const enum uc_key key = uc_asks_for(outer, UC_TILE) ? UC_TILE : UC_POLLY;
    is_asked |= uc_asks_for(outer, key);
    is_overruled = uc_asks_for(outer, key) && uc_outranks(&outer->at[key], &own->at[UC_POLLY]);
  }
  return is_asked && !is_overruled;
}

static bool has_exempt_loop(const struct uc_nest *nest) {
  const struct uc_nest_loop *loop = nest->loops;
  while (loop && !is_exempt(loop))
    loop = loop->next;
  return loop;
}

static bool is_skewed(const struct uc_node *list) {
  return list && (list->is_skewed || is_skewed(list->body) || is_skewed(list->next));
}

static bool is_same_order(const struct uc_node *a, const struct uc_node *b) {
  if (!a || !b)
    return a == b;
  return a->source == b->source && a->is_skewed == b->is_skewed &&
         is_same_order(a->body, b->body) && is_same_order(a->next, b->next);
}

/* isl's scheduler splits, shifts and skews the loops until they can be exchanged freely. */
static const struct uc_node *reschedule(struct uc_work *work, isl_schedule *written) {
  isl_ctx *isl = isl_schedule_get_ctx(written);
  isl_options_set_schedule_maximize_band_depth(isl, true);
  isl_options_set_schedule_max_coefficient(isl, LARGEST_COEFFICIENT);
  isl_options_set_schedule_max_constant_term(isl, LARGEST_CONSTANT);
  isl_union_set *domain = isl_schedule_get_domain(written);
  isl_union_map *pairs = isl_union_map_copy(work->dependences);
  pairs = isl_union_map_gist_domain(pairs, isl_union_set_copy(domain));
  pairs = isl_union_map_gist_range(pairs, isl_union_set_copy(domain));
  isl_schedule_constraints *wishes = isl_schedule_constraints_on_domain(domain);
  wishes = isl_schedule_constraints_set_validity(wishes, isl_union_map_copy(pairs));
  wishes = isl_schedule_constraints_set_coincidence(wishes, isl_union_map_copy(pairs));
  wishes = isl_schedule_constraints_set_proximity(wishes, pairs);
  isl_schedule *schedule = isl_schedule_constraints_compute_schedule(wishes);
  const struct uc_node *tree = schedule ? uc_read_schedule(work, schedule) : NULL;
  isl_schedule_free(schedule);
  if (isl_ctx_last_error(isl) != isl_error_quota)
    isl_ctx_reset_error(isl);
  return tree;
}

/* LLVM forgets the shape of `double a[512][512]`. To Polly, a loop up to `n` might then run from
 * one row into the next, so such values of `n` are left to the original code. */
static void rule_out_overruns(struct uc_work *work, const struct uc_node *tree) {
  isl_set *overruns = uc_overruns(tree, uc_scop_context(work->scop));
  isl_union_map *fewer = isl_union_map_intersect_params(isl_union_map_copy(work->dependences),
                                                        isl_set_complement(isl_set_copy(overruns)));
  if (fewer && isl_set_is_empty(overruns) == isl_bool_false) {
    isl_union_map_free(work->dependences);
    work->dependences = isl_union_map_coalesce(fewer);
    work->excluded = uc_own_set(work, overruns);
  } else {
    isl_union_map_free(fewer);
    isl_set_free(overruns);
  }
}

static bool any_applied(const struct uc_nest *nest) {
  for (const struct uc_nest_loop *loop = nest->loops; loop; loop = loop->next)
    for (int key = 0; key < UC_KEY_COUNT; key++)
      if (loop->answers[key] == UC_NEST_APPLIED)
        return true;
  return false;
}

static void answer_polly(struct uc_nest *nest) {
  const struct uc_reshaping *made = &nest->reshaping;
  for (struct uc_nest_loop *loop = nest->loops; loop; loop = loop->next)
    uc_reply(loop, UC_POLLY,
             made->reordered || made->tiled || made->jammed ? UC_NEST_APPLIED : UC_NEST_NO_CHANGE);
}

static enum uc_answer plan(struct uc_work *work, isl_schedule *written,
                           const struct uc_node **result) {
  const struct uc_node *tree = uc_read_schedule(work, written);
  if (!tree)
    return UC_NEST_UNMODELLED;
  rule_out_overruns(work, tree);
  const struct uc_node *scheduled = work->has_polly ? reschedule(work, written) : NULL;
  if (scheduled && (!is_skewed(scheduled) || anyone_asks_for(work->nest, UC_TILE))) {
    work->nest->reshaping.reordered = !is_same_order(tree, scheduled);
    tree = scheduled;
  }
  tree = uc_fuse(work, NULL, tree);
  tree = uc_apply_to_each(work, NULL, tree, uc_distribute);
  tree = uc_apply_to_each(work, NULL, tree, uc_interchange);
  if (work->has_polly)
    tree = uc_apply_to_each(work, NULL, tree, uc_tile);
  *result = uc_apply_to_each(work, NULL, tree, uc_jam);
  if (work->has_polly)
    answer_polly(work->nest);
  if (!any_applied(work->nest))
    return UC_NEST_NO_CHANGE;
  /* Each step has checked its own part. This checks isl's scheduler, and the steps together. */
  return uc_is_legal(work, NULL, *result) ? UC_NEST_APPLIED : UC_NEST_UNMODELLED;
}

static enum uc_answer plan_and_prepare(struct uc_work *work) {
  isl_schedule *written = uc_scop_schedule(work->scop);
  isl_ctx *isl = isl_schedule_get_ctx(written);
  isl_options_set_on_error(isl, ISL_ON_ERROR_CONTINUE);
  isl_ctx_reset_error(isl);
  isl_ctx_reset_operations(isl);
  isl_ctx_set_max_operations(isl, BUDGET);
  const struct uc_node *tree = NULL;
  enum uc_answer outcome = plan(work, written, &tree);
  isl_schedule_free(written);
  if (outcome == UC_NEST_APPLIED && isl_ctx_last_error(isl) == isl_error_none) {
    isl_ctx_reset_operations(isl);
    if (work->excluded)
      uc_scop_exclude(work->scop, isl_set_copy(work->excluded));
    if (!uc_scop_prepare(work->scop, uc_write_schedule(work, tree)))
      outcome = UC_NEST_UNMODELLED;
  }
  /* isl may have replaced the error of a spent budget by one that followed from it. */
  if (isl_ctx_last_error(isl) != isl_error_none) {
    isl_val *probe = isl_val_zero(isl);
    outcome = probe ? UC_NEST_UNMODELLED : UC_NEST_BUDGET;
    isl_val_free(probe);
  }
  isl_ctx_set_max_operations(isl, 0);
  return outcome;
}

/* The original loops now only serve where the checks fail. */
static void retire(const struct uc_nest *nest) {
  for (const struct uc_nest_loop *each = nest->loops; each; each = each->next) {
    uc_mark_side_loop(each->loop);
    uc_set_flag(each->loop, UC_HINT_SCHEDULED);
  }
}

static void forget_answers(struct uc_nest *nest) {
  nest->is_checked = false;
  for (struct uc_nest_loop *each = nest->loops; each; each = each->next)
    memset(each->answers, 0, sizeof each->answers);
}

static enum uc_answer rewrite(struct uc_nest *nest) {
  struct uc_work work = {.nest = nest, .has_polly = anyone_asks_for(nest, UC_POLLY), .copies = 1};
  if (work.has_polly && has_exempt_loop(nest))
    return UC_NEST_EXEMPT;
  enum uc_answer outcome;
  work.scop = uc_scop_new(nest, anyone_asks_for(nest, UC_DISTRIBUTE), &outcome);
  if (!work.scop)
    return outcome;
  work.dependences = uc_scop_dependences(work.scop);
  outcome = work.dependences ? plan_and_prepare(&work) : UC_NEST_BUDGET;
  if (outcome == UC_NEST_APPLIED && !uc_scop_emit(work.scop, &nest->is_checked))
    outcome = UC_NEST_UNMODELLED;
  if (outcome == UC_NEST_APPLIED)
    retire(nest);
  else if (outcome != UC_NEST_NO_CHANGE)
    forget_answers(nest);
  uc_release(&work);
  uc_scop_free(work.scop);
  return outcome;
}

__attribute__((visibility("default"))) const struct uc_polly uc_polly = {uc_can_span, rewrite};
