/* The search picks winners from many noisy trials, so its figures flatter them. Only fresh runs of
 * the very combination that would be written count here: the workload as a whole must be faster,
 * and so must each group that has a configuration in it. */
#include "tools/tune/search/confirm.h"
#include "tools/profile/command.h"
#include "tools/tune/builds/build.h"
#include "tools/tune/measure/statistics.h"
#include "tools/tune/measure/workload.h"
#include <math.h>

/* The pairs are judged at the first count and then each time that they have grown by half, at most
 * eight times in all, so noise passes for a gain in fewer than one in a hundred attempts. */
enum { FEWEST_PAIRS = 4, FIRST_LOOK = 6, PAIRS_TO_GIVE_UP = 13 };
static const double chance_for_whole = 0.00125, chance_for_group = 0.02, least_speedup = 1.01;

/* Noise seldom feigns a gain this large, here and in the search as well. */
static const double large_speedup = 1.5, chance_for_large = 0.01;

/* Of the time left, what one attempt may take while there could be another. */
static const double attempt_share = 0.55;

/* The runs to leave time for, within a share of the budget. A large gain shows in fewer. */
enum { AMPLE_RUNS = 80, RUNS_FOR_LARGE = 24, FEWEST_RUNS = 14 };
static const double budget_share = 0.3, slow_build_margin = 1.5;

struct attempt {
  struct uc_confirmation result; /* It keeps nothing unless the attempt passed. */
  uc_group_set clear;            /* The groups whose own gain stood out. */
  bool is_faster;                /* The whole gain stood out, and each group looked faster. */
  double moved;                  /* The share of the time that moved out of the groups. */
};

struct evidence {
  struct uc_pairs whole, groups[UC_MOST_GROUPS];
  struct uc_pairs elsewhere; /* Its speedup is 1 plus the share that moved there. */
};

static void judge(const struct evidence *evidence, uc_group_set groups, struct attempt *attempt) {
  struct uc_comparison whole = uc_compare(&evidence->whole);
  struct uc_confirmation *result = &attempt->result;
  result->speedup = whole.speedup;
  result->pairs = (unsigned)evidence->whole.count;
  struct uc_comparison elsewhere = uc_compare(&evidence->elsewhere);
  attempt->moved = elsewhere.chance < chance_for_group ? elsewhere.speedup - 1 : 0;
  attempt->clear = 0;
  UC_EACH_GROUP(group, groups) {
    struct uc_comparison own = uc_compare(&evidence->groups[group]);
    result->speedups[group] = own.speedup;
    if (own.chance < chance_for_group && own.speedup >= least_speedup)
      attempt->clear |= uc_only(group);
  }
  double chance = whole.speedup > large_speedup ? chance_for_large : chance_for_whole;
  attempt->is_faster = whole.chance < chance && whole.speedup >= least_speedup;
  bool is_hopeless = whole.speedup < 1;
  UC_EACH_GROUP(group, groups) {
    attempt->is_faster &= result->speedups[group] >= least_speedup;
    is_hopeless |= result->speedups[group] < 1;
  }
  bool passes = attempt->is_faster && attempt->clear == groups;
  result->accepted = passes ? groups : 0;
  result->is_settled = passes || (is_hopeless && result->pairs >= PAIRS_TO_GIVE_UP) ||
                       result->pairs >= UC_MOST_PAIRS - 1;
}

static bool add_pair(struct uc_tuner *tuner, struct uc_variant *variant, struct evidence *evidence,
                     const char **failure) {
  struct uc_variant *variants[] = {tuner->baseline, variant};
  struct uc_times times[2];
  for (size_t i = 0; i < 2; i++) {
    size_t place = (i + evidence->whole.count) % 2;
    if (!uc_run_workload(tuner, variants[place], &times[place], NULL, failure))
      return false;
  }
  uc_add_pair(&evidence->whole, times[0].whole, times[1].whole);
  uc_add_pair(&evidence->elsewhere, times[0].whole + times[1].elsewhere,
              times[0].whole + times[0].elsewhere);
  for (size_t i = 0; i < tuner->group_count; i++)
    uc_add_pair(&evidence->groups[i], times[0].groups[i], times[1].groups[i]);
  return true;
}

static void run_pairs(struct uc_tuner *tuner, struct uc_variant *variant, uc_group_set groups,
                      struct attempt *attempt, const char **failure) {
  struct evidence evidence = {0};
  double pause = uc_now() + attempt_share * (tuner->deadline - uc_now());
  for (size_t look = FIRST_LOOK; !attempt->result.is_settled;) {
    bool has_time = add_pair(tuner, variant, &evidence, failure);
    size_t count = evidence.whole.count;
    bool is_due = count >= FEWEST_PAIRS && uc_now() > pause;
    if (*failure || (!has_time && count < FEWEST_PAIRS))
      return;
    if (count == look || is_due || !has_time) {
      judge(&evidence, groups, attempt);
      look = count + count / 2 < UC_MOST_PAIRS ? count + count / 2 : UC_MOST_PAIRS;
      pause = is_due ? INFINITY : pause;
    }
    /* The rest of the time is better spent on the groups that are clear. */
    if (!has_time || (is_due && attempt->clear && attempt->clear != groups &&
                      uc_can_build(tuner, 2 * FIRST_LOOK)))
      return;
  }
}

static struct attempt try_together(struct uc_tuner *tuner, uc_group_set groups) {
  struct attempt attempt = {0};
  if (!uc_can_build(tuner, 2 * FEWEST_PAIRS))
    return attempt;
  int count = __builtin_popcount(groups);
  uc_progress(tuner, "build %u: confirming %d configuration%s against the baseline",
              tuner->builds + 1, count, count > 1 ? "s" : "");
  const char *failure;
  struct uc_variant *variant = uc_build_best(tuner, groups, &failure);
  if (variant) {
    double size = (double)tuner->baseline->whole.size, growth = (double)variant->whole.size - size;
    attempt.result.growth = size ? growth / size : 0;
    attempt.result.code_hash = variant->code_hash;
    if (growth > uc_allowed_growth(tuner))
      failure = "the code grows past --max-growth";
    else
      run_pairs(tuner, variant, groups, &attempt, &failure);
  }
  uc_release_variant(tuner, variant);
  if (failure) {
    uc_progress(tuner, "  rejected, as %s", failure);
    return (struct attempt){.result.is_settled = true};
  }
  if (attempt.result.pairs)
    uc_progress(tuner, "  %.2fx in %u pairs of runs: %s", attempt.result.speedup,
                attempt.result.pairs,
                attempt.result.accepted ? "confirmed"
                : attempt.is_faster     ? "confirmed, but not for each function"
                                        : "not confirmed");
  return attempt;
}

/* The share of the workload's time that the group's configuration saved in the search. */
static double saving_of(const struct uc_tuner *tuner, size_t group) {
  return tuner->groups[group].share * (1 - 1 / uc_best_trial(&tuner->groups[group])->speedup);
}

static double growth_of(const struct uc_tuner *tuner, size_t group) {
  return (double)uc_best_trial(&tuner->groups[group])->growth;
}

static size_t take_most_saving(const struct uc_tuner *tuner, uc_group_set *groups, bool per_byte) {
  size_t best = 0;
  double most = -INFINITY;
  UC_EACH_GROUP(group, *groups) {
    double saving = saving_of(tuner, group) / (per_byte ? fmax(growth_of(tuner, group), 1) : 1);
    if (saving > most) {
      most = saving;
      best = group;
    }
  }
  *groups &= ~uc_only(best);
  return best;
}

static double total_saving(const struct uc_tuner *tuner, uc_group_set groups) {
  double saving = 0;
  UC_EACH_GROUP(group, groups) { saving += saving_of(tuner, group); }
  return saving;
}

double uc_time_to_confirm(const struct uc_tuner *tuner) {
  uc_group_set groups = uc_improved_groups(tuner);
  double build = tuner->trial_build_seconds + tuner->check_seconds, run = tuner->run_seconds;
  bool is_large = total_saving(tuner, groups) > 1 - 1 / large_speedup;
  double ample = UC_CONFIRMING_BUILDS * build + (is_large ? RUNS_FOR_LARGE : AMPLE_RUNS) * run;
  double least = slow_build_margin * build + FEWEST_RUNS * run;
  return groups ? fmax(fmin(ample, budget_share * tuner->options.budget), least) : 0;
}

static uc_group_set fill_allowance(const struct uc_tuner *tuner, bool per_byte) {
  uc_group_set chosen = 0;
  double room = uc_allowed_growth(tuner);
  for (uc_group_set rest = uc_improved_groups(tuner); rest;) {
    size_t group = take_most_saving(tuner, &rest, per_byte);
    if (growth_of(tuner, group) <= room) {
      room -= growth_of(tuner, group);
      chosen |= uc_only(group);
    }
  }
  return chosen;
}

/* Adds one configuration at a time, the most promising first, and keeps it if the whole gains by
 * it. */
static struct uc_confirmation build_up(struct uc_tuner *tuner, uc_group_set groups) {
  struct uc_confirmation best = {0};
  bool is_settled = true;
  for (uc_group_set rest = groups; rest;) {
    uc_group_set more = best.accepted | uc_only(take_most_saving(tuner, &rest, false));
    if (more == groups)
      break;
    struct uc_confirmation result = try_together(tuner, more).result;
    is_settled &= result.is_settled;
    if (result.accepted && result.speedup > best.speedup)
      best = result;
  }
  best.is_settled = is_settled;
  return best;
}

/* Good choices can combine badly, as when together they overflow a cache. And a group can seem to
 * gain because its work has moved, as into a call of memcpy. */
static bool needs_rechecking(const struct uc_tuner *tuner, const struct attempt *attempt,
                             uc_group_set groups) {
  bool has_moved = false;
  UC_EACH_GROUP(group, groups) { has_moved |= attempt->moved > saving_of(tuner, group) / 2; }
  return !attempt->result.accepted || has_moved ||
         1 - 1 / attempt->result.speedup < total_saving(tuner, groups) / 2;
}

void uc_confirm(struct uc_tuner *tuner) {
  uc_group_set by_density = fill_allowance(tuner, true), by_saving = fill_allowance(tuner, false);
  uc_group_set groups =
      total_saving(tuner, by_density) > total_saving(tuner, by_saving) ? by_density : by_saving;
  if (tuner->confirmation.is_settled || !groups)
    return;
  struct attempt attempt = try_together(tuner, groups);
  /* Where the budget ends before the unclear configurations are weeded out, they stay. */
  struct uc_confirmation fallback = {0};
  while (attempt.clear && attempt.clear != groups) {
    if (attempt.is_faster) {
      fallback = attempt.result;
      fallback.accepted = groups;
      fallback.is_settled = false;
    }
    attempt = try_together(tuner, groups = attempt.clear);
  }
  struct uc_confirmation result = attempt.result;
  if (groups & (groups - 1) && needs_rechecking(tuner, &attempt, groups)) {
    struct uc_confirmation other = build_up(tuner, groups);
    if (!result.accepted || (other.accepted && other.speedup > result.speedup))
      result = other;
  }
  tuner->confirmation = result.accepted || result.is_settled ? result : fallback;
}
