/* Most candidates lose, so a race gives up on one early. A winner needs firm evidence, and more of
 * it the less it gains: small gains are what noise most often feigns. */
#include "tools/tune/measure/race.h"
#include "tools/profile/command.h"
#include "tools/tune/measure/statistics.h"
#include "tools/tune/measure/workload.h"

enum { FEWEST_PAIRS_TO_WIN = 3, PAIRS_OF_GRACE = 6, MOST_PAIRS = 20 };

static const double least_speedup = 1.02, large_speedup = 1.15, hopeless_speedup = 0.67;
static const double chance_for_large = 0.02, chance_for_small = 0.003, hopeless_chance = 0.15;

/* Past this share of the budget, more runs go only to a candidate that is close to winning, and
 * would save this share of the workload's time. */
static const double longest_race = 0.04, least_late_saving = 0.005;

static bool has_won(struct uc_comparison result, size_t pairs) {
  return pairs >= FEWEST_PAIRS_TO_WIN && result.speedup >= least_speedup &&
         result.chance < (result.speedup > large_speedup ? chance_for_large : chance_for_small);
}

static bool has_lost(struct uc_comparison result, size_t pairs) {
  if (pairs < FEWEST_PAIRS_TO_WIN)
    return result.speedup < (pairs == 1 ? hopeless_speedup : 1 / least_speedup);
  return result.speedup < (1 + least_speedup) / 2 || pairs == MOST_PAIRS ||
         (pairs >= PAIRS_OF_GRACE && result.chance > hopeless_chance);
}

static bool is_worth_overtime(struct uc_comparison result, size_t pairs, double share) {
  return share * (1 - 1 / result.speedup) >= least_late_saving &&
         (pairs < FEWEST_PAIRS_TO_WIN || result.speedup > large_speedup ||
          result.chance < chance_for_large);
}

struct round {
  struct uc_variant *variants[UC_MOST_GROUPS + 1];
  struct uc_times times[UC_MOST_GROUPS + 1];
  size_t count;
};

static size_t place_of(struct round *round, struct uc_variant *variant) {
  size_t place = 0;
  while (place < round->count && round->variants[place] != variant)
    place++;
  if (place == round->count)
    round->variants[round->count++] = variant;
  return place;
}

/* Every other round runs backwards, so that drift favours no one. */
static bool run_round(struct uc_tuner *tuner, struct round *round, bool backwards,
                      struct uc_race *race) {
  for (size_t i = 0; i < round->count; i++) {
    size_t place = backwards ? round->count - 1 - i : i;
    race->failed = round->variants[place];
    if (!uc_run_workload(tuner, race->failed, &round->times[place], NULL, &race->failure))
      return false;
  }
  return true;
}

struct uc_race uc_race(struct uc_tuner *tuner, struct uc_variant *challenger, uc_group_set groups) {
  struct uc_race race = {0};
  struct uc_pairs pairs[UC_MOST_GROUPS] = {0};
  double late = uc_now() + longest_race * tuner->options.budget;
  for (size_t count = 1; groups; count++) {
    struct round round = {.variants = {challenger}, .count = 1};
    UC_EACH_GROUP(group, groups) { place_of(&round, tuner->groups[group].incumbent); }
    if (!run_round(tuner, &round, count % 2 == 0, &race))
      break;
    UC_EACH_GROUP(group, groups) {
      size_t incumbent = place_of(&round, tuner->groups[group].incumbent);
      uc_add_pair(&pairs[group], round.times[incumbent].groups[group],
                  round.times[0].groups[group]);
      struct uc_comparison result = uc_compare(&pairs[group]);
      race.speedups[group] = result.speedup;
      if (has_won(result, count))
        race.won |= uc_only(group);
      else if (has_lost(result, count) ||
               (uc_now() > late && !is_worth_overtime(result, count, tuner->groups[group].share)))
        race.lost |= uc_only(group);
    }
    groups &= ~(race.won | race.lost);
  }
  return race;
}
