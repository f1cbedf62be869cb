/* Plans a function. A loop gets its own best plan, or the best plans of the loops inside it if
 * those are worth more together. */
#include "passes/advice/source.h"
#include "passes/hints.h"
#include "passes/planner/search.h"
#include "passes/remarks/verdicts.h"
#include "passes/stages.h"

/* The plans chosen for loops of which none lies inside another. */
struct choice {
  struct uc_loop_facts *nest;
  struct uc_candidate candidate;
  struct choice *next;
};

static void add_choice(struct choice **choices, struct uc_loop_facts *nest,
                       struct uc_candidate candidate) {
  struct choice *choice = UC_NEW(nest->tree->pool, struct choice, 1);
  *choice = (struct choice){nest, candidate, *choices};
  *choices = choice;
}

static double choose_among(struct uc_loop_facts *first, struct uc_searches *searches,
                           struct choice **choices);

/* Adds to `choices`, and returns the value of what it added. */
static double choose(struct uc_loop_facts *facts, struct uc_searches *searches,
                     struct choice **choices) {
  bool is_refined = searches->is_refined;
  struct uc_candidate own = uc_search(facts, searches);
  struct choice *inner = *choices;
  double value = choose_among(facts->children, searches, &inner);
  searches->is_refined = is_refined;
  if (!own.plan || own.value < value) {
    *choices = inner;
    return value;
  }
  add_choice(choices, facts, own);
  return own.value;
}

/* The same for a loop and its partners. The first one's verdict has the gain of a joint plan. */
static double choose_with_partners(struct uc_loop_facts *first, struct uc_searches *searches,
                                   struct choice **choices) {
  bool is_refined = searches->is_refined;
  struct uc_candidate joint =
      first->partner ? uc_search(uc_join_partners(first), searches) : (struct uc_candidate){0};
  searches->is_refined = is_refined;
  struct choice *apart = *choices;
  double value = 0;
  for (struct uc_loop_facts *each = first; each; each = each->partner)
    value += choose(each, searches, &apart);
  if (!joint.plan || joint.value < value) {
    *choices = apart;
    return value;
  }
  for (struct uc_loop_facts *each = first; each; each = each->partner)
    add_choice(choices, each, each == first ? joint : (struct uc_candidate){.plan = joint.plan});
  return joint.value;
}

static double choose_among(struct uc_loop_facts *first, struct uc_searches *searches,
                           struct choice **choices) {
  double value = 0;
  for (; first; first = first->sibling)
    value += first->is_later_partner ? 0 : choose_with_partners(first, searches, choices);
  return value;
}

static void record_transformed(struct uc_loop_facts *facts, const struct uc_candidate *chosen,
                               const struct uc_transformation *transformation) {
  uc_record(facts->tree->function, &facts->site,
            &(struct uc_decision){.action = UC_TRANSFORMED,
                                  .author = UC_BY_HEURISTIC,
                                  .outcome = transformation->outcome,
                                  .describe = transformation->describe,
                                  .value = uc_planned(chosen->plan, transformation, facts->loop),
                                  .trips = facts->trips.exact,
                                  .speedup = chosen->gain.speedup,
                                  .growth = chosen->gain.growth});
}

/* Returns whether some step has a verdict for the loop. */
static bool record_steps(struct uc_loop_facts *facts, const struct uc_candidate *chosen) {
  bool is_recorded = false;
  UC_EACH_TRANSFORMATION(each) {
    if (!uc_planned(chosen->plan, *each, facts->loop))
      continue;
    if ((*each)->record)
      (*each)->record(facts->tree->function, facts, chosen);
    else if ((*each)->outcome)
      record_transformed(facts, chosen, *each);
    is_recorded |= (*each)->record || (*each)->outcome;
  }
  return is_recorded;
}

static void record(struct uc_loop_facts *first, const struct uc_candidate *around) {
  for (struct uc_loop_facts *facts = first; facts; facts = facts->sibling) {
    const struct choice *own = *uc_slot(facts->tree->pool, facts->tree, (uintptr_t)facts);
    const struct uc_candidate *chosen = own ? &own->candidate : around;
    if (!chosen || !record_steps(facts, chosen))
      UC_EACH_TRANSFORMATION(each) {
        if ((*each)->explain)
          (*each)->explain(facts->tree->function, facts);
      }
    if (!chosen)
      uc_advise_on_source(facts);
    record(facts->children, chosen);
  }
}

static void mark(const struct uc_plan *plan) {
  if (!plan)
    return;
  mark(plan->rest);
  uc_set_hint(plan->loop, plan->transformation->hint, plan->value);
}

static void commit(const struct choice *choice) {
  UC_EACH_TRANSFORMATION(each) {
    if ((*each)->commit)
      (*each)->commit(choice->nest, choice->candidate.plan);
  }
  mark(choice->candidate.plan);
}

/* Whether a loop that stays uses a local array which other loops keep in memory. */
static bool awaits_others(const struct uc_loop_facts *first) {
  for (; first; first = first->sibling)
    if (!uc_hint(first->loop, UC_HINT_WHOLE, 0) &&
        ((first->fits && first->decision.estimate.pinned_arrays) || awaits_others(first->children)))
      return true;
  return false;
}

/* Returns whether the plans, once applied, may give other loops a better case. */
static bool plan_round(struct uc_function *function, bool is_second) {
  struct uc_loop_tree tree = {
      .function = function, .pool = uc_pool_new(), .only_for_arrays = is_second};
  uc_gather_facts(&tree);
  struct uc_searches searches = {0};
  struct choice *choices = NULL;
  choose_among(tree.first, &searches, &choices);
  for (struct choice *each = choices; each; each = each->next)
    *uc_slot(tree.pool, &tree, (uintptr_t)each->nest) = each;
  if (function->session->explaining)
    record(tree.first, NULL);
  for (const struct choice *each = choices; each; each = each->next)
    commit(each);
  bool again = choices && awaits_others(tree.first);
  uc_pool_free(tree.pool);
  return again;
}

void uc_plan_function(struct uc_function *function) {
  UC_EACH_TRANSFORMATION(each) {
    if ((*each)->prepare)
      (*each)->prepare(function);
  }
  if (plan_round(function, false)) {
    uc_apply_plans(function);
    plan_round(function, true);
  }
}

void uc_plan_and_apply(struct uc_function *function) {
  if (!function->session->in_trial)
    uc_plan_function(function);
  uc_apply_plans(function);
}
