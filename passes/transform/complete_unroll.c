/* Unrolls loops away where the simulation shows that much simplifies, level by level of a nest. */
#include "passes/transform/complete_unroll.h"
#include "passes/analysis/shapes.h"
#include "passes/cost/weights.h"
#include "passes/hints.h"
#include "passes/llvm/frequencies.h"
#include "passes/planner/objective.h"
#include "passes/planner/trials.h"
#include "passes/remarks/verdicts.h"
#include "passes/requests/caps.h"
#include "passes/transform/table.h"
#include <math.h>

enum {
  /* Plans unroll the outermost wanted loops, or those up to this many levels further in. */
  DEEPEST_LEVEL = 2,
  /* Each of up to this many unrolled loops is also tried rolled. */
  MOST_LEFT_OUT = 4,
  /* An enclosing loop larger than this is left out of a trial, and its inner loops tried alone. */
  LARGEST_CONTEXT = 600,
  /* Larger estimates are not tried merely to check a suggestion. */
  LARGEST_CHECKED = 20000,
  /* What is built and simplifies away at once costs the compiler this many times less. */
  FOLDING_DISCOUNT = 4,
  /* Counting and branching back, which estimates leave out. */
  LOOP_CONTROL = 2,
  /* A longer loop fills vectors by itself. */
  LONGEST_UNFILLED = 16,
  /* From this share on, what simplifies changes the kind of code that is left. */
  TELLING_SAVINGS = 40,
};

/* What may be gained beyond what shows in a size: by vectors across the loop around it, by operands
 * that are constants or stay in registers, and by exits that are no longer mispredicted. */
static const double BY_VECTORS = 8, BY_OPERANDS = 2, BY_BRANCHES = 1.25;

/* Enough to make the trip counts of inner loops constant once the outer one is gone. */
static const char FOLD[] = "sroa<modify-cfg>,instsimplify,simplifycfg,early-cse";

/* Proposing */

/* Who sets a cap has said that there is something to find. */
static double unseen_speedup(const struct uc_loop_facts *facts) {
  const struct uc_estimate *estimate = &facts->decision.estimate;
  bool has_operands = estimate->table_loads || estimate->promoted_arrays ||
                      uc_savings_percent(estimate) >= TELLING_SAVINGS;
  if (estimate->folded_calls || uc_is_set(&facts->site.settings, UC_MAX_SIZE) ||
      uc_is_set(&facts->site.settings, UC_MIN_SAVINGS_PERCENT) ||
      (facts->parent && (has_operands || estimate->iterations <= LONGEST_UNFILLED) &&
       uc_looks_vectorizable(facts->parent)))
    return BY_VECTORS;
  return has_operands ? BY_OPERANDS : BY_BRANCHES;
}

static void add_nest(struct uc_candidate *candidate, const struct uc_loop_facts *facts) {
  const struct uc_estimate *estimate = &facts->decision.estimate;
  for (const struct uc_member *member = facts->members; member; member = member->next)
    if (!member->stays)
      candidate->plan =
          uc_extend(facts->tree->pool, candidate->plan, &uc_complete_unroll, member->loop,
                    member->most_iterations ? member->most_iterations : 1);
  uint64_t before = estimate->before + LOOP_CONTROL * estimate->iterations;
  candidate->gain.speedup =
      fmax(candidate->gain.speedup, unseen_speedup(facts) * before / (estimate->after + 1));
  /* Where only size counts, it is hoped that vectors halve what is left. */
  int64_t left = estimate->after / (facts->is_cold ? 2 : 1);
  candidate->gain.growth += (left - (int64_t)estimate->rolled) * UC_BYTES_PER_INSTRUCTION;
  candidate->work += estimate->after + estimate->before / FOLDING_DISCOUNT;
}

/* Unrolls the wanted loops that lie inside `level` others, but for `left_out`. */
static void add_level(struct uc_candidate *candidate, struct uc_loop_facts *facts, unsigned level,
                      const struct uc_loop_facts *left_out) {
  bool counts = facts->is_wanted && facts != left_out;
  facts->is_proposed = true;
  if (counts && !level)
    add_nest(candidate, facts);
  else
    for (struct uc_loop_facts *child = facts->children; child; child = child->sibling)
      add_level(candidate, child, level - counts, left_out);
}

static void propose_level(struct uc_search *search, struct uc_loop_facts *nest, unsigned level,
                          const struct uc_loop_facts *left_out) {
  struct uc_candidate candidate = {0};
  add_level(&candidate, nest, level, left_out);
  if (candidate.plan)
    uc_propose(search, candidate);
}

static bool needs_no_trial(const struct uc_loop_facts *facts) {
  const struct uc_estimate *estimate = &facts->decision.estimate;
  return facts->is_wanted &&
         (facts->is_forced || (facts->is_whole && 2 * estimate->after <= estimate->rolled));
}

static void propose_outright(struct uc_search *search, struct uc_loop_facts *facts) {
  struct uc_candidate candidate = {.evidence = facts->is_forced ? UC_REQUESTED : UC_MODELLED};
  add_nest(&candidate, facts);
  uc_propose(search, candidate);
}

/* Whether the loop is the setting in which its inner loops are best judged. */
static bool is_context(const struct uc_loop_facts *facts) {
  bool has_wanted = false;
  for (const struct uc_loop_facts *child = facts->children; child; child = child->sibling) {
    if (!child->is_wanted && !(child->decision.estimate.iterations && child->is_whole))
      return false;
    has_wanted |= child->is_wanted && !needs_no_trial(child);
  }
  if (!has_wanted)
    return false;
  struct uc_body body = uc_survey(facts->tree->function, facts->loop);
  return body.size <= LARGEST_CONTEXT && !body.calls && uc_can_copy(facts->loop);
}

static void propose_jointly(struct uc_search *search, const struct uc_loop_facts *first) {
  struct uc_candidate candidate = {.gain.speedup = BY_OPERANDS};
  for (; first; first = first->partner)
    add_nest(&candidate, first);
  uc_propose(search, candidate);
}

static void propose(struct uc_search *search, struct uc_loop_facts *nest) {
  if (nest->joined) {
    propose_jointly(search, nest->joined);
    return;
  }
  if (needs_no_trial(nest)) {
    propose_outright(search, nest);
    return;
  }
  if (nest->is_proposed || !(nest->is_wanted || is_context(nest)))
    return;
  for (unsigned level = DEEPEST_LEVEL + 1; level--;)
    propose_level(search, nest, level, NULL);
  /* Several loops unrolled together may hide one that does not pay its way. */
  unsigned wanted = 0;
  for (const struct uc_loop_facts *child = nest->children; child; child = child->sibling)
    wanted += child->is_wanted;
  for (const struct uc_loop_facts *child = nest->children; child; child = child->sibling)
    if (child->is_wanted && wanted >= 2 && wanted <= MOST_LEFT_OUT)
      propose_level(search, nest, nest->is_wanted, child);
}

/* Applying */

static bool is_marked(struct uc_loop *loop) { return uc_hint(loop, UC_HINT_WHOLE, 0); }

static void count_marked(struct uc_function *function, struct uc_loop *loop, void *count) {
  (void)function;
  *(size_t *)count += is_marked(loop);
}

static size_t marked_loops(struct uc_function *function, struct uc_loop *parent) {
  size_t count = 0;
  uc_each_loop(function, parent, count_marked, &count);
  return count;
}

/* If LLVM cannot bound the loop as the simulation did, the iterations are peeled instead. That is
 * right whatever the true count, and what is left of the loop folds away. */
static void unroll_away(struct uc_function *function, struct uc_loop *loop) {
  unsigned bound = uc_hint(loop, UC_HINT_WHOLE, 0), proven = uc_trips_of(function, loop).max;
  uc_drop_hints(loop, UC_HINT_WHOLE);
  if (function->session->in_trial && proven == bound && !uc_has_profile(function)) {
    struct uc_trips likely = uc_likely_trips(function, loop);
    if (!likely.exact && !likely.early_exits)
      uc_set_chain_weights(loop, uc_usual_trips(likely), bound);
  }
  struct uc_facts facts;
  struct uc_unroller *unroller = uc_unroller_new(function, loop, UC_EARLY, &facts);
  bool can_copy = facts.obstacle == UC_NO_OBSTACLE || facts.obstacle == UC_AWAITS_INLINING;
  if (can_copy && (!proven || proven > bound ||
                   uc_apply(unroller, &(struct uc_unrolling){.count = proven}) == UC_UNCHANGED)) {
    uc_apply(unroller, &(struct uc_unrolling){.peel = bound, .final = true});
    uc_set_flag(loop, UC_HINT_SETTLED);
  }
  uc_unroller_free(unroller);
}

/* Inner loops go first if they can, as that copies less. Those whose length depends on an outer
 * loop wait for the next round. */
static void unroll_round(struct uc_function *function, struct uc_loop *parent, bool may_wait,
                         struct uc_pool *pool) {
  size_t count = 0;
  while (uc_child_loop(function, parent, count))
    count++;
  struct uc_loop **loops = UC_NEW(pool, struct uc_loop *, count);
  for (size_t i = 0; i < count; i++)
    loops[i] = uc_child_loop(function, parent, i);
  for (size_t i = 0; i < count; i++) {
    bool is_due = is_marked(loops[i]);
    unroll_round(function, loops[i], may_wait || is_due, pool);
    if (is_due && (!may_wait || uc_trips_of(function, loops[i]).exact))
      unroll_away(function, loops[i]);
  }
}

static bool apply(struct uc_function *function) {
  bool has_unrolled = false;
  while (marked_loops(function, NULL)) {
    struct uc_pool *pool = uc_pool_new();
    uc_normalize_loops(function);
    unroll_round(function, NULL, false, pool);
    uc_pool_free(pool);
    uc_run_passes(function, FOLD);
    has_unrolled = true;
  }
  return has_unrolled;
}

/* Explaining */

static void describe(FILE *out, unsigned value) {
  (void)value;
  fputs("unroll", out);
}

static void record(struct uc_function *function, struct uc_loop_facts *facts,
                   const struct uc_candidate *chosen) {
  const struct uc_loop_facts *outermost = facts;
  for (const struct uc_loop_facts *each = facts->parent; each; each = each->parent)
    if (uc_planned(chosen->plan, &uc_complete_unroll, each->loop))
      outermost = each;
  struct uc_decision decision = {.action = UC_UNROLLED_COMPLETELY,
                                 .author = outermost->decision.author,
                                 .with_nest = outermost != facts};
  for (const struct uc_member *member = outermost->members; member; member = member->next)
    if (member->loop == facts->loop)
      decision.trips = decision.factor = uc_bodies_in(member->loop, member->most_iterations);
  decision.is_bound = decision.with_nest ? !facts->trips.exact : facts->decision.is_bound;
  if (!decision.with_nest) {
    decision.estimate = facts->decision.estimate;
    decision.size = decision.estimate.rolled;
    decision.new_size = decision.estimate.after;
  }
  /* No ratio of speeds describes a loop of which nothing is left. */
  if (!decision.with_nest && chosen->evidence == UC_TRIED && decision.estimate.after) {
    decision.speedup = chosen->gain.speedup;
    decision.growth = chosen->gain.growth;
  }
  uc_record(function, &facts->site, &decision);
}

/* Each wanted loop keeps the reason against the first trial that unrolled it. */
static void decline(struct uc_loop_facts *facts, const struct uc_candidate *candidate,
                    enum uc_reason reason) {
  struct uc_decision *decision = &facts->decision;
  if (facts->is_wanted && !decision->speedup &&
      uc_planned(candidate->plan, &uc_complete_unroll, facts->loop)) {
    decision->reason = reason;
    decision->has_remedy = false;
    decision->speedup = candidate->code ? candidate->gain.speedup : 0;
    decision->growth = candidate->code ? candidate->gain.growth : 0;
    if (candidate->code)
      return;
  }
  for (struct uc_loop_facts *child = facts->children; child; child = child->sibling)
    decline(child, candidate, reason);
}

double uc_speedup_if_unrolled(struct uc_loop_facts *facts, const struct uc_settings *settings) {
  struct uc_trials trials = uc_trials_for(facts);
  if (facts->decision.estimate.before > LARGEST_CHECKED || !uc_begin_trials(&trials))
    return 0;
  struct uc_objective objective = uc_objective_at(facts, settings);
  struct uc_candidate candidate = {0};
  add_nest(&candidate, facts);
  bool pays = uc_try(&trials, &candidate) && uc_value_of(&objective, &candidate) > 0;
  uc_end_trials(&trials);
  return pays ? candidate.gain.speedup : 0;
}

static double speedup_with_remedy(struct uc_function *function, struct uc_loop_facts *facts) {
  const struct uc_decision *decision = &facts->decision;
  struct uc_settings changed = facts->site.settings;
  changed.at[decision->remedy] =
      (struct uc_setting){.layer = UC_RULE, .value = decision->remedy_value};
  changed.at[UC_MAX_LOADS] = (struct uc_setting){0}; /* The estimate has counted those. */
  bool fits = uc_cap(function, facts->loop, &changed, 0, UC_SHAPE_COMPLETE, decision->trips,
                     &(struct uc_decision){0}) == decision->trips;
  return fits ? uc_speedup_if_unrolled(facts, &changed) : 0;
}

static void explain(struct uc_function *function, struct uc_loop_facts *facts) {
  struct uc_decision *decision = &facts->decision;
  /* Of a loop in which nothing simplifies, LLVM's own reason says more. */
  bool is_plain =
      !decision->reason || (!uc_savings_percent(&decision->estimate) && !facts->is_wanted);
  if (!decision->estimate.iterations || is_plain || uc_hint(facts->loop, UC_HINT_ROLLED, 0))
    return;
  decision->remedy_speedup =
      decision->has_remedy ? speedup_with_remedy(function, facts) : decision->speedup;
  decision->has_remedy = decision->has_remedy && decision->remedy_speedup;
  if (!decision->has_remedy &&
      (decision->speedup >= UC_WORTH_SUGGESTING ||
       uc_meets_own_limit(&facts->site.settings, decision)) &&
      uc_cap(function, facts->loop, &facts->site.settings, UINT32_MAX, UC_SHAPE_COMPLETE,
             decision->trips, &(struct uc_decision){0}) == decision->trips)
    uc_suggest(decision, UC_UNROLL, UC_UNROLL_FULL);
  uc_record_opinion(function, &facts->site, facts->trips.exact, decision);
}

/* The copies of an unrolled body count against max_copies in the loop that stays around them. */
static void commit(struct uc_loop_facts *facts, const struct uc_plan *plan) {
  if (uc_planned(plan, &uc_complete_unroll, facts->loop))
    uc_hand_up_copies(uc_parent_loop(facts->loop),
                      facts->decision.estimate.copies *
                          uc_copies(facts->tree->function, facts->loop));
  else
    for (struct uc_loop_facts *child = facts->children; child; child = child->sibling)
      commit(child, plan);
}

const struct uc_transformation uc_complete_unroll = {.hint = UC_HINT_WHOLE,
                                                     .propose = propose,
                                                     .commit = commit,
                                                     .apply = apply,
                                                     .describe = describe,
                                                     .record = record,
                                                     .decline = decline,
                                                     .explain = explain};
