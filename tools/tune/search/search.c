/* Each build has one candidate for every group, and the best configurations of the groups that have
 * none. When such a build fails, its candidates are tried in halves until the faulty one is alone.
 */
#include "tools/tune/search/search.h"
#include "tools/tune/builds/build.h"
#include "tools/tune/core/rules.h"
#include "tools/tune/core/state.h"
#include "tools/tune/measure/race.h"
#include "tools/tune/search/candidates.h"
#include "tools/tune/search/confirm.h"
#include <limits.h>
#include <math.h>

/* A build is of no use without time for these runs. */
enum { FEWEST_RUNS = 4 };

/* The runs of a typical race, and how often the build for it may be repeated. */
enum { RUNS_PER_RACE = 12, MOST_REFILLS = 2 };

/* One incumbent for all groups is worth a build if, in this many rounds, it saves the time of that
 * build and this share of the budget. */
enum { ROUNDS_TO_PAY_BACK = 10 };
static const double least_saving = 0.01;

static double best_speedup(const struct uc_group *group) {
  const struct uc_trial *best = uc_best_trial(group);
  return best ? best->speedup : 1;
}

static void announce(const struct uc_tuner *tuner, const struct uc_trial *trial) {
  char *text = uc_describe_config(tuner, &trial->config);
  if (trial->result == UC_BETTER)
    uc_progress(tuner, "  %.2fx: %s", trial->speedup, text);
  else if (trial->result == UC_DROPPED)
    uc_progress(tuner, "  dropped, as %s: %s", trial->cause, text);
  free(text);
}

static void record(struct uc_tuner *tuner, size_t group, struct uc_trial trial,
                   enum uc_result result) {
  trial.result = result;
  UC_APPEND(tuner->groups[group].trials, trial);
  if (result == UC_BETTER)
    tuner->confirmation = (struct uc_confirmation){0};
  announce(tuner, &trial);
}

static void drop(struct uc_tuner *tuner, size_t group, struct uc_trial trial, const char *cause) {
  trial.cause = cause;
  record(tuner, group, trial, UC_DROPPED);
}

static void promote(struct uc_tuner *tuner, size_t group, struct uc_variant *variant) {
  struct uc_variant *old = tuner->groups[group].incumbent;
  tuner->groups[group].incumbent = variant;
  uc_release_variant(tuner, old);
}

/* For an incumbent that fails on a later run, or beside the others. */
static void demote(struct uc_tuner *tuner, size_t group, const char *cause) {
  struct uc_trial *best = uc_best_trial(&tuner->groups[group]);
  UC_EACH(trial, tuner->groups[group].trials) {
    if (trial->result == UC_BETTER)
      trial->result = trial == best ? UC_DROPPED : UC_NO_BETTER;
  }
  if (best) {
    best->cause = cause;
    announce(tuner, best);
  }
  tuner->confirmation = (struct uc_confirmation){0};
  promote(tuner, group, tuner->baseline);
}

static bool is_known_code(const struct uc_tuner *tuner, size_t group, uint64_t fingerprint) {
  UC_EACH(trial, tuner->groups[group].trials) {
    if (trial->fingerprint == fingerprint && trial->result != UC_DROPPED)
      return true;
  }
  return fingerprint == tuner->baseline->groups[group].fingerprint;
}

/* Settles the candidates that need no run, and returns the others. */
static uc_group_set screen(struct uc_tuner *tuner, const struct uc_variant *variant,
                           struct uc_trial *candidates, uc_group_set groups) {
  uc_group_set open = 0, unmet = uc_unmet_groups(tuner);
  UC_EACH_GROUP(group, groups) {
    struct uc_trial *trial = &candidates[group];
    trial->fingerprint = variant->groups[group].fingerprint;
    trial->growth = variant->groups[group].size - tuner->baseline->groups[group].size;
    if (is_known_code(tuner, group, trial->fingerprint))
      record(tuner, group, *trial, UC_SAME_CODE);
    else if ((double)trial->growth > uc_allowed_growth(tuner))
      record(tuner, group, *trial, UC_TOO_LARGE);
    else if (unmet & uc_only(group))
      drop(tuner, group, *trial, "the compiler warns that it cannot be done");
    else
      open |= uc_only(group);
  }
  return open;
}

static void settle(struct uc_tuner *tuner, struct uc_variant *variant, struct uc_trial *candidates,
                   const struct uc_race *race) {
  UC_EACH_GROUP(group, race->won | race->lost) {
    bool has_won = race->won & uc_only(group);
    candidates[group].speedup = best_speedup(&tuner->groups[group]) * race->speedups[group];
    record(tuner, group, candidates[group], has_won ? UC_BETTER : UC_NO_BETTER);
    if (has_won)
      promote(tuner, group, variant);
  }
  if (race->won)
    uc_adopt_verdicts(tuner, race->won);
}

/* Returns the groups that are left without an answer. Where the variant is at fault, `*failure`
 * says how. */
static uc_group_set measure(struct uc_tuner *tuner, struct uc_variant *variant,
                            struct uc_trial *candidates, uc_group_set groups,
                            const char **failure) {
  struct uc_race race = uc_race(tuner, variant, groups);
  if (race.failure && race.failed == variant) {
    *failure = race.failure;
    return groups;
  }
  if (race.failure) {
    uc_group_set fallen = 0;
    for (size_t i = 0; i < tuner->group_count; i++)
      fallen |= tuner->groups[i].incumbent == race.failed ? uc_only(i) : 0;
    UC_EACH_GROUP(group, fallen) { demote(tuner, group, race.failure); }
    return 0;
  }
  settle(tuner, variant, candidates, &race);
  return groups & ~(race.won | race.lost);
}

static uc_group_set first_half(uc_group_set groups) {
  uc_group_set rest = groups;
  for (int count = __builtin_popcount(groups) / 2; count; count--)
    rest &= rest - 1;
  return groups & ~rest;
}

/* Returns those of the groups that have a candidate left. */
static uc_group_set choose_candidates(const struct uc_tuner *tuner, struct uc_trial *candidates,
                                      uc_group_set groups) {
  uc_group_set chosen = 0;
  UC_EACH_GROUP(group, groups) {
    chosen |= uc_next_candidate(tuner, group, &candidates[group]) ? uc_only(group) : 0;
  }
  return chosen;
}

/* A race costs the same however many groups take part. So where screening has left some without a
 * candidate, it pays to build their next ones first, unless builds are what is scarce. */
static bool is_worth_refilling(const struct uc_tuner *tuner) {
  return tuner->options.max_builds == INT_MAX &&
         tuner->trial_build_seconds < RUNS_PER_RACE * tuner->run_seconds &&
         uc_can_build(tuner, RUNS_PER_RACE);
}

/* Returns false once the stage is over. */
static bool try_candidates(struct uc_tuner *tuner, struct uc_trial *candidates, uc_group_set groups,
                           int refills) {
  if (!uc_can_build(tuner, FEWEST_RUNS))
    return false;
  int count = __builtin_popcount(groups);
  uc_progress(tuner, "build %u: %d candidate%s", tuner->builds + 1, count, count > 1 ? "s" : "");
  struct uc_config config = uc_best_configs(tuner, uc_all_groups(tuner) & ~groups);
  UC_EACH_GROUP(group, groups) { uc_extend_config(&config, &candidates[group].config); }
  const char *failure;
  struct uc_variant *variant = uc_build(tuner, &config, &failure);
  free(config.at);
  uc_group_set open = variant ? screen(tuner, variant, candidates, groups) : groups;
  uc_group_set refilled = open && refills && is_worth_refilling(tuner)
                              ? choose_candidates(tuner, candidates, groups & ~open)
                              : 0;
  if (refilled) {
    uc_release_variant(tuner, variant);
    return try_candidates(tuner, candidates, open | refilled, refills - 1);
  }
  if (variant)
    open = measure(tuner, variant, candidates, open, &failure);
  uc_release_variant(tuner, variant);
  uc_group_set half = first_half(open);
  /* The fault may lie with a candidate that was in the build, but too large to be measured. */
  if (failure && !half && open != groups)
    return try_candidates(tuner, candidates, open, 0);
  if (failure && !half) {
    size_t group = (size_t)__builtin_ctz(open);
    drop(tuner, group, candidates[group], failure);
  }
  uc_save_state(tuner);
  if (failure && half)
    return try_candidates(tuner, candidates, half, 0) &&
           try_candidates(tuner, candidates, open & ~half, 0);
  return failure || !open;
}

/* Every incumbent runs in every round of a race, with whatever was slow in its other groups. */
static bool are_incumbents_costly(const struct uc_tuner *tuner) {
  double sum = 0, least = INFINITY;
  for (size_t i = 0; i < tuner->group_count; i++) {
    const struct uc_variant *incumbent = tuner->groups[i].incumbent;
    size_t first = 0;
    while (tuner->groups[first].incumbent != incumbent)
      first++;
    sum += first == i ? incumbent->seconds : 0;
    least = fmin(least, incumbent->seconds);
  }
  return ROUNDS_TO_PAY_BACK * (sum - least) >
         tuner->trial_build_seconds + least_saving * tuner->options.budget;
}

/* Builds the best configurations together, to serve as the incumbent of these groups. */
static bool rebuild_incumbents(struct uc_tuner *tuner, uc_group_set groups) {
  if (!(groups & uc_improved_groups(tuner)))
    return true;
  if (!uc_can_build(tuner, FEWEST_RUNS))
    return false;
  uc_progress(tuner, "build %u: the best configurations so far", tuner->builds + 1);
  const char *failure;
  struct uc_variant *variant = uc_build_best(tuner, groups, &failure);
  uc_group_set half = first_half(groups);
  if (variant) {
    UC_EACH_GROUP(group, groups) { promote(tuner, group, variant); }
    uc_adopt_verdicts(tuner, groups);
  } else if (failure && half) {
    return rebuild_incumbents(tuner, half) && rebuild_incumbents(tuner, groups & ~half);
  } else if (failure) {
    demote(tuner, (size_t)__builtin_ctz(groups), failure);
  }
  return variant || failure;
}

/* With nothing to try, the first build may have compiled just the few sources that were stale. A
 * second one shows that, by failing. */
static void build_again(struct uc_tuner *tuner) {
  const char *failure;
  if (!uc_can_build(tuner, 0))
    return;
  uc_progress(tuner, "build 2: the baseline again");
  uc_release_variant(tuner, uc_build(tuner, &(struct uc_config){0}, &failure));
}

void uc_search(struct uc_tuner *tuner) {
  double deadline = tuner->deadline;
  if (!tuner->group_count)
    build_again(tuner);
  tuner->deadline = deadline - uc_time_to_confirm(tuner);
  /* An earlier run's variants are gone. */
  if (tuner->is_exhausted || !rebuild_incumbents(tuner, uc_all_groups(tuner)))
    return;
  struct uc_trial candidates[UC_MOST_GROUPS];
  uc_group_set groups;
  do {
    tuner->deadline = deadline - uc_time_to_confirm(tuner);
    if (are_incumbents_costly(tuner))
      rebuild_incumbents(tuner, uc_all_groups(tuner));
    groups = choose_candidates(tuner, candidates, uc_all_groups(tuner));
  } while (groups && try_candidates(tuner, candidates, groups, MOST_REFILLS));
  tuner->is_exhausted = !groups;
  uc_save_state(tuner);
}
