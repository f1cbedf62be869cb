/* Proposals are ranked by what they hope for, and tried best first while that could still beat the
 * best result, is worth the work, and fits the budget. */
#include "passes/planner/search.h"
#include "passes/analysis/shapes.h"
#include "passes/growth/claims.h"
#include "passes/hints.h"
#include "passes/planner/budget.h"
#include "passes/planner/objective.h"
#include "passes/planner/trials.h"
#include "passes/rounding/rounding.h"
#include <math.h>
#include <stdlib.h>

/* Narrower sums and other widths make up for this factor at most, and for no real loss. */
static const double MOST_REFINEMENT = 2, LEAST_REFINED = 0.9;

struct proposal {
  struct uc_candidate candidate;
  const struct uc_transformation *author;
  enum uc_reason reason; /* Why it is declined, if it is. */
  struct proposal *next;
};

struct uc_search {
  struct uc_loop_facts *facts;
  struct uc_searches *searches;
  struct uc_objective objective;
  const struct uc_transformation *author;
  struct proposal *proposals; /* Best first. */
  uint64_t size;              /* Of the nest as it stands. */
  enum { NOT_BEGUN, BEGUN, FAILED } state;
  struct uc_trials trials;
  struct uc_candidate best;
  struct uc_candidate refused; /* The best for which max_growth had no room. */
  struct uc_claim *rivals;
  /* For bench/calibrate.py: with UCLANG_CANDIDATE=N, each loop gets its Nth candidate or none. */
  long wanted, entered;
  struct uc_candidate forced;
};

/* A trial takes a loop of unknown length to be long, which an innermost loop of a nest often is
 * not.
 */
static double long_share(const struct uc_loop_facts *facts) {
  return facts->parent && !facts->children && !facts->trips.exact && !facts->is_wanted ? 0.5 : 1;
}

void uc_propose(struct uc_search *search, struct uc_candidate candidate) {
  struct uc_loop_facts *facts = search->facts;
  if (!candidate.plan && search->searches->is_refined)
    return;
  if (!search->proposals) {
    search->objective = uc_objective_at(facts, &facts->site.settings);
    search->objective.weight *= long_share(facts);
    search->size = uc_survey(facts->tree->function, facts->loop).size;
  }
  candidate.value = uc_value_of(&search->objective, &candidate);
  struct proposal **link = &search->proposals;
  while (*link && (*link)->candidate.value >= candidate.value)
    link = &(*link)->next;
  struct proposal *proposal = UC_NEW(facts->tree->pool, struct proposal, 1);
  *proposal = (struct proposal){.candidate = candidate, .author = search->author, .next = *link};
  *link = proposal;
}

static bool spend(struct uc_search *search, uint64_t work) {
  return !search->forced.plan && uc_spend(search->facts->tree->function,
                                          &search->facts->site.settings, search->size + work);
}

static void enter(struct uc_search *search, struct uc_candidate *candidate) {
  candidate->value = candidate->plan ? uc_value_of(&search->objective, candidate) : 0;
  if (++search->entered == search->wanted) {
    search->forced = *candidate;
    search->forced.value = 1;
  }
  if (!uc_is_better(&search->objective, candidate, &search->best))
    return;
  if (uc_hint(search->facts->loop, UC_HINT_ROLLED, 0) ||
      uc_may_grow(search->facts->tree->function, candidate, &search->rivals))
    search->best = *candidate;
  else if (candidate->value > search->refused.value)
    search->refused = *candidate;
}

bool uc_improve(struct uc_search *search, struct uc_candidate *candidate,
                const struct uc_plan *variant, bool must_vectorize) {
  /* Its code tells what the vectorizer adds. */
  uint64_t built = candidate->code->bytes / UC_BYTES_PER_INSTRUCTION;
  struct uc_candidate tried = {.plan = variant,
                               .work = built > candidate->work ? built : candidate->work};
  if (candidate->gain.speedup < fmax(LEAST_REFINED, search->best.gain.speedup / MOST_REFINEMENT) ||
      !spend(search, tried.work) || !uc_try(&search->trials, &tried) ||
      (must_vectorize && !tried.code->vectorized_loops))
    return false;
  enter(search, &tried);
  if (candidate->plan ? tried.value <= candidate->value : tried.gain.speedup <= 1)
    return false;
  *candidate = tried;
  return true;
}

static bool only_refines(const struct uc_search *search) {
  for (const struct proposal *each = search->proposals; each; each = each->next)
    if (each->candidate.plan && each->candidate.evidence == UC_HOPED)
      return false;
  return true;
}

/* The site of the first loop that may be unrolled away, else the nest's own. */
static const struct uc_site *wanted_site(const struct uc_loop_facts *facts) {
  const struct uc_site *site = facts->is_wanted ? &facts->site : NULL;
  for (const struct uc_loop_facts *child = facts->children; child && !site; child = child->sibling)
    site = wanted_site(child);
  return site;
}

static void refine(struct uc_search *search, struct uc_candidate candidate) {
  UC_EACH_TRANSFORMATION(each) {
    if ((*each)->refine && !search->facts->is_cold)
      (*each)->refine(search, search->facts, &candidate);
  }
}

/* Clang's own choice is the first to be refined. */
static enum uc_reason begin(struct uc_search *search) {
  if (search->state == NOT_BEGUN) {
    if (!spend(search, 0))
      return UC_WHY_BUDGET;
    const struct uc_site *site = wanted_site(search->facts);
    search->trials = uc_trials_for(search->facts);
    search->trials.site = site ? site : &search->facts->site;
    search->trials.needs_vectors = only_refines(search);
    search->state = uc_begin_trials(&search->trials) ? BEGUN : FAILED;
    if (search->state == BEGUN)
      refine(search, (struct uc_candidate){
                         .gain.speedup = 1, .evidence = UC_TRIED, .code = search->trials.clangs});
  }
  return search->state == BEGUN ? UC_NO_REASON : UC_WHY_NO_TRIAL;
}

static enum uc_reason try(struct uc_search *search, struct uc_candidate *candidate) {
  enum uc_reason obstacle = begin(search);
  if (obstacle)
    return obstacle;
  if (!candidate->plan)
    return UC_WHY_NO_GAIN;
  if (!spend(search, candidate->work))
    return UC_WHY_BUDGET;
  if (!uc_try(&search->trials, candidate))
    return UC_WHY_NO_TRIAL;
  enter(search, candidate);
  refine(search, *candidate);
  return UC_WHY_NO_GAIN;
}

static bool keeps_rounding(struct uc_search *search) {
  struct uc_searches *searches = search->searches;
  if (searches->rounding == UC_ROUNDING_UNKNOWN)
    searches->rounding = uc_can_keep_rounding(search->facts->tree->function) ? UC_ROUNDING_KEPT
                                                                             : UC_ROUNDING_AT_RISK;
  return searches->rounding == UC_ROUNDING_KEPT;
}

/* Returns the reason that stands if the candidate is not chosen. */
static enum uc_reason judge(struct uc_search *search, struct uc_candidate *candidate) {
  bool is_hope = candidate->evidence == UC_HOPED;
  if (candidate->value <= 0 ||
      (is_hope && !search->facts->is_cold && !search->wanted &&
       !uc_is_worth_trying(candidate->value, candidate->is_likely, search->size + candidate->work)))
    return search->facts->is_cold ? UC_WHY_COLD : UC_WHY_MINOR;
  if (candidate->value <= search->best.value && !search->wanted)
    return UC_WHY_NO_GAIN;
  if (!keeps_rounding(search) && candidate->evidence != UC_REQUESTED)
    return UC_WHY_ROUNDING;
  if (is_hope)
    return try(search, candidate);
  enter(search, candidate);
  return UC_WHY_NO_GAIN;
}

struct uc_candidate uc_search(struct uc_loop_facts *facts, struct uc_searches *searches) {
  struct uc_search search = {.facts = facts, .searches = searches};
  UC_EACH_TRANSFORMATION(each) {
    search.author = *each;
    if ((*each)->propose)
      (*each)->propose(&search, facts);
  }
  const char *wanted = search.proposals ? getenv("UCLANG_CANDIDATE") : NULL;
  search.wanted = wanted ? strtol(wanted, NULL, 10) : 0;
  for (struct proposal *each = search.proposals; each; each = each->next)
    each->reason = judge(&search, &each->candidate);
  for (struct proposal *each = search.proposals; each; each = each->next)
    if (each->author->decline)
      each->author->decline(facts, &each->candidate, each->reason);
  if (search.refused.value > search.best.value)
    uc_record_refused_plan(facts->tree->function, &search.refused);
  if (search.state == BEGUN) {
    uc_end_trials(&search.trials);
    searches->is_refined = true;
  }
  return wanted ? search.forced : search.best;
}
