/* Judges each loop's estimate against the percentage cap, the absolute cap and the rest. */
#include "passes/analysis/shapes.h"
#include "passes/planner/facts.h"
#include "passes/remarks/remark.h"
#include "passes/requests/caps.h"

enum {
  /* Without max_upper_bound, the largest bound that stands in for a trip count. */
  SMALL_BOUND = 16,
  /* LLVM's own, which it applies at the late point. */
  LLVM_UPPER_BOUND = 8,
  /* LLVM's thresholds at -O2 and -O3. */
  PLAIN_THRESHOLD = 150,
  AGGRESSIVE_THRESHOLD = 300,
  /* Iterations simulated of a loop that max_copies rules out anyway, for the sake of its remark. */
  GLANCE = 16,
  /* Code before simplification may be this many times max_size: it has to be built first. */
  MOST_SHRINKAGE = 25,
  /* At -Os: what a loop costs in bytes beyond its body, such as set-up and a frame for locals. */
  LOOP_OVERHEAD = 10,
  /* What a callee is assumed to run, and how many times the savings that may be. */
  CALL_SIZE = 40,
  CALL_DOMINANCE = 4,
  /* An access that must be gathered lane by lane needs this much other work to make up for it. */
  WORK_PER_SCATTERED = 8,
};

static unsigned bound_of(const struct uc_loop_facts *facts) {
  const struct uc_trips *trips = &facts->trips;
  uint64_t small = uc_value(&facts->site.settings, UC_MAX_UPPER_BOUND, SMALL_BOUND);
  return trips->exact ? trips->exact : trips->max <= small ? trips->max : 0;
}

static bool has_end(struct uc_function *function, const struct uc_loop_facts *facts,
                    struct uc_loop *nest) {
  return bound_of(facts) || uc_exit_may_fold(function, facts->loop, nest);
}

static struct uc_member *list_members(struct uc_function *function, struct uc_loop_facts *facts,
                                      struct uc_loop_facts *outermost, struct uc_member *rest,
                                      struct uc_pool *pool) {
  for (struct uc_loop_facts *child = facts->children; child; child = child->sibling)
    rest = list_members(function, child, outermost, rest, pool);
  struct uc_member *member = UC_NEW(pool, struct uc_member, 1);
  member->loop = facts->loop;
  member->bound = bound_of(facts);
  member->stays = facts != outermost &&
                  (!(facts->is_open || facts->is_forced) ||
                   member->bound > uc_value(&facts->site.settings, UC_FULL_MAX_COUNT, UINT32_MAX) ||
                   !has_end(function, facts, outermost->loop));
  member->next = rest;
  outermost->is_whole &= !member->stays;
  return member;
}

static bool exceeds(struct uc_decision *decision, const struct uc_settings *settings,
                    enum uc_key key, const char *measure, uint64_t reached) {
  uint64_t allowed = uc_value(settings, key, UINT64_MAX);
  if (reached <= allowed)
    return false;
  uc_blame(decision, key, measure, reached, allowed);
  uc_suggest(decision, key, reached);
  return true;
}

/* Each loop of the nest is held to its own caps. */
static bool members_fit(struct uc_function *function, struct uc_loop_facts *facts) {
  struct uc_decision *decision = &facts->decision;
  for (const struct uc_member *member = facts->members; member; member = member->next) {
    struct uc_site site = uc_site_of(member->loop);
    struct uc_trips trips = uc_trips_of(function, member->loop);
    bool is_bound = trips.early_exits || (!trips.exact && member->bound);
    if (exceeds(decision, &site.settings, UC_MAX_COPIES, "copy count",
                decision->estimate.copies * uc_copies(function, facts->loop)))
      return false;
    if (member->stays)
      continue;
    uint64_t loads = member == facts->members ? decision->estimate.loads : 0;
    struct uc_settings others = site.settings;
    others.at[UC_MAX_LOADS] = (struct uc_setting){0};
    unsigned rank = uc_request_of(function, member->loop, &site).rank;
    unsigned bodies = uc_bodies_in(member->loop, member->most_iterations);
    if (exceeds(decision, &site.settings, UC_MAX_LOADS, "load count", loads) ||
        uc_cap_alone(function, member->loop, &others, rank,
                     is_bound ? UC_SHAPE_UP_TO_BOUND : UC_SHAPE_COMPLETE, bodies,
                     decision) < bodies)
      return false;
  }
  return true;
}

static bool fits(struct uc_function *function, struct uc_loop_facts *facts) {
  struct uc_decision *decision = &facts->decision;
  const struct uc_estimate *estimate = &decision->estimate;
  bool within_caps = members_fit(function, facts);
  if (facts->is_forced)
    return within_caps;
  uint64_t size = estimate->after;
  const char *measure = "after simplification";
  if (estimate->before / MOST_SHRINKAGE > size &&
      estimate->before / MOST_SHRINKAGE > uc_schema[UC_MAX_SIZE].default_value) {
    size = estimate->before / MOST_SHRINKAGE;
    measure = "(a 25th of what must be built first)";
  }
  if (!exceeds(decision, &facts->site.settings, UC_MAX_SIZE, measure, size))
    return within_caps;
  decision->has_remedy = within_caps;
  return false;
}

static bool saves_enough(struct uc_function *function, struct uc_loop_facts *facts) {
  const struct uc_settings *settings = &facts->site.settings;
  const struct uc_estimate *estimate = &facts->decision.estimate;
  unsigned savings = uc_savings_percent(estimate);
  uint64_t needed = uc_value(settings, UC_MIN_SAVINGS_PERCENT, 0);
  uint64_t threshold =
      uc_value(settings, UC_THRESHOLD,
               function->session->level > 2 ? AGGRESSIVE_THRESHOLD : PLAIN_THRESHOLD);
  /* Under a small bound, constant shifts and offsets and a test for each exit gain more than shows.
   */
  bool has_new_bound = facts->decision.is_bound && estimate->iterations > LLVM_UPPER_BOUND;
  /* A size says too little of calls that fold, and of what it takes to pass much state from one
   * iteration to the next. A percentage that the user has set allows no such exception. */
  bool needs_trial = !uc_is_set(settings, UC_MIN_SAVINGS_PERCENT) &&
                     (estimate->folded_calls || (facts->trips.exact && !facts->trips.early_exits &&
                                                 uc_is_recurrence(function, facts->loop)));
  if (savings >= needed || needs_trial ||
      ((savings || has_new_bound) && estimate->after < threshold))
    return true;
  struct uc_decision *decision = &facts->decision;
  bool fitted = decision->reason == UC_NO_REASON;
  uc_blame(decision, UC_MIN_SAVINGS_PERCENT, "savings", savings, needed);
  uc_suggest(decision, UC_MIN_SAVINGS_PERCENT, savings);
  decision->has_remedy = fitted && savings;
  return false;
}

/* Next to what its calls take, nothing that unrolling saves would show. If loops stay as well and
 * no table feeds them, it directs work rather than does it, and a trial could only guess. */
static bool is_spent_in_calls(const struct uc_loop_facts *facts) {
  const struct uc_estimate *estimate = &facts->decision.estimate;
  uint64_t saved = estimate->before - estimate->after + estimate->folded_calls * CALL_SIZE;
  return estimate->calls * CALL_SIZE >
         (facts->is_whole || estimate->table_loads ? CALL_DOMINANCE * saved : 0);
}

static bool is_wanted(struct uc_function *function, struct uc_loop_facts *facts) {
  struct uc_decision *decision = &facts->decision;
  const struct uc_estimate *estimate = &decision->estimate;
  if (facts->is_forced)
    return facts->fits;
  if (facts->is_cold) {
    if (estimate->after <= estimate->rolled + LOOP_OVERHEAD)
      return facts->fits;
    decision->reason = UC_WHY_COLD;
    decision->has_remedy = false;
    return false;
  }
  if (!saves_enough(function, facts) || !facts->fits)
    return false;
  /* Who asks for no savings at all has accepted each of the following. */
  bool is_invited = !uc_value(&facts->site.settings, UC_MIN_SAVINGS_PERCENT, 0);
  /* LLVM sees such a loop as well as the simulation does. */
  if (decision->is_bound && estimate->iterations <= LLVM_UPPER_BOUND && !estimate->table_loads &&
      !estimate->promoted_arrays && !is_invited)
    return false;
  if (is_spent_in_calls(facts) && estimate->after > estimate->rolled && !is_invited) {
    decision->reason = UC_WHY_CALLS;
    return false;
  }
  /* Code that only fills a table runs once, as a rule. */
  if (!estimate->computes && estimate->after > estimate->rolled && !is_invited) {
    decision->reason = UC_WHY_ONLY_CONSTANTS;
    return false;
  }
  return true;
}

/* Inner loops in which little simplifies are still worth a trial if they alone keep the loop around
 * them from the vectorizer. A percentage that the user has set allows no such exception. */
static void want_for_vectorizer(struct uc_function *function, struct uc_loop_facts *outer) {
  uint64_t size = 0;
  for (struct uc_loop_facts *child = outer->children; child; child = child->sibling) {
    if (!child->fits || !child->is_whole || child->is_cold || child->trips.early_exits ||
        (!child->trips.exact && child->members->bound) ||
        (!child->is_wanted && uc_is_set(&child->site.settings, UC_MIN_SAVINGS_PERCENT)))
      return;
    size += child->decision.estimate.after;
  }
  if (!outer->children || size > uc_value(&outer->site.settings, UC_MAX_SIZE, 0) ||
      !uc_looks_vectorizable(outer) ||
      uc_strides(function, outer->loop, outer->loop).scattered * WORK_PER_SCATTERED >
          uc_survey(function, outer->loop).size)
    return;
  for (struct uc_loop_facts *child = outer->children; child; child = child->sibling)
    child->is_wanted |= child->decision.estimate.computes;
}

static void simulate(struct uc_function *function, struct uc_loop_facts *facts,
                     struct uc_pool *pool) {
  const struct uc_settings *settings = &facts->site.settings;
  struct uc_decision *decision = &facts->decision;
  facts->is_whole = true;
  facts->members = list_members(function, facts, facts, NULL, pool);
  bool is_hopeless = facts->trips.exact > uc_value(settings, UC_MAX_COPIES, 0);
  uint64_t max_size = facts->is_forced ? UINT64_MAX : uc_value(settings, UC_MAX_SIZE, 0);
  decision->estimate =
      uc_simulate(function, facts->members,
                  is_hopeless ? GLANCE : uc_value(settings, UC_MAX_ITERATIONS, 0), max_size);
  if (!decision->estimate.iterations)
    return;
  decision->author = facts->is_forced ? UC_BY_POLICY : UC_BY_HEURISTIC;
  decision->is_bound =
      !facts->trips.exact && facts->members->bound == decision->estimate.iterations;
  decision->trips = uc_bodies_in(facts->loop, decision->estimate.iterations);
  decision->size = decision->new_size = decision->estimate.rolled;
  facts->fits = fits(function, facts);
  facts->is_wanted = is_wanted(function, facts);
  struct uc_estimate shown = decision->estimate;
  shown.iterations = decision->trips;
  if (function->session->explaining)
    uc_report_estimate(function, &facts->site, &shown);
}

void uc_screen_loop(struct uc_loop_facts *facts) {
  struct uc_function *function = facts->tree->function;
  if ((facts->is_open || facts->is_forced) && has_end(function, facts, facts->loop) &&
      uc_can_copy(facts->loop))
    simulate(function, facts, facts->tree->pool);
  if (facts->tree->only_for_arrays) {
    facts->is_wanted &= facts->decision.estimate.promoted_arrays > 0;
    if (!facts->is_wanted)
      facts->decision = (struct uc_decision){0}; /* What the first round found stands. */
  } else if (facts->is_open) {
    want_for_vectorizer(function, facts);
  }
}
