/* A candidate is the group's best configuration with one move in one nest: either on top of what
 * the configuration does there, or in its place. The choice follows from the trials so far and
 * nothing else, so a later run goes on where this one stopped. */
#include "tools/tune/search/candidates.h"
#include "tools/tune/core/rules.h"
#include "tools/tune/search/moves.h"
#include <math.h>

/* Past this speedup, refining the best configuration is likelier to pay than starting over. */
static const double large_speedup = 1.3;
static const double start_over_weight = 0.7, refine_weight = 0.7;
/* What each trial of the same key on the same loop does to a move's priority. */
static const double after_gain = 1.3, after_no_gain = 0.7;

/* Where samples give the shares, a group's search ends once no candidate has this priority, which
 * rises by a factor with each measured trial since the group's last gain. */
static const double least_priority = 0.004, after_miss = 1.2;

/* However much a nest has gained, it is taken to have this much of its time left. */
static const double least_time_left = 0.02;

struct choice {
  const struct uc_tuner *tuner;
  const struct uc_group *group;
  struct uc_trial *candidate;
  double priority;
};

static bool was_tried(const struct choice *choice, const struct uc_config *config, size_t nest) {
  uint64_t hash = uc_hash_nest(choice->tuner, config, nest);
  UC_EACH(trial, choice->group->trials) {
    if (choice->tuner->loops.at[trial->focus.loop].nest == nest &&
        uc_hash_nest(choice->tuner, &trial->config, nest) == hash)
      return true;
  }
  return false;
}

static double weight_from_experience(const struct uc_group *group, struct uc_edit focus) {
  double weight = 1;
  UC_EACH(trial, group->trials) {
    /* The values of `unroll` have nothing in common. */
    if (trial->focus.loop == focus.loop && trial->focus.key == focus.key &&
        (focus.key != UC_UNROLL || trial->focus.value == focus.value))
      weight *= trial->result == UC_BETTER ? after_gain : after_no_gain;
  }
  return weight;
}

static void consider(struct choice *choice, const struct uc_config *base, size_t nest,
                     bool from_best, double weight) {
  struct uc_moves moves = uc_list_moves(choice->tuner, nest, from_best);
  UC_EACH(move, moves) {
    double priority = weight * move->priority * weight_from_experience(choice->group, move->focus);
    if (priority <= choice->priority)
      continue;
    struct uc_config config = {0};
    uc_extend_config(&config, base);
    uc_extend_config(&config, &move->config);
    if (was_tried(choice, &config, nest)) {
      free(config.at);
      continue;
    }
    free(choice->candidate->config.at);
    *choice->candidate = (struct uc_trial){.config = config, .focus = move->focus};
    choice->priority = priority;
  }
  uc_free_moves(&moves);
}

/* The shares are the baseline's, so what a nest has saved since comes off its own. Only sampled
 * shares are good enough for that. */
static double time_left_in(const struct choice *choice, size_t nest) {
  const struct uc_tuner *tuner = choice->tuner;
  double saved = 0, time = 1, share = uc_share_within(tuner, nest);
  UC_EACH(trial, choice->group->trials) {
    if (trial->result != UC_BETTER)
      continue;
    if (tuner->loops.at[trial->focus.loop].nest == nest)
      saved += choice->group->share * (time - 1 / trial->speedup);
    time = 1 / trial->speedup;
  }
  return tuner->timing == UC_BY_SAMPLES && share ? fmax(1 - saved / share, least_time_left) : 1;
}

static void consider_nest(struct choice *choice, size_t nest) {
  const struct uc_trial *best = uc_best_trial(choice->group);
  if (!best || !uc_hash_nest(choice->tuner, &best->config, nest)) {
    consider(choice, best ? &best->config : &(struct uc_config){0}, nest, false, 1);
    return;
  }
  struct uc_config elsewhere = {0};
  UC_EACH(edit, best->config) {
    if (choice->tuner->loops.at[edit->loop].nest != nest)
      UC_APPEND(elsewhere, *edit);
  }
  bool is_large = best->speedup > large_speedup;
  double left = time_left_in(choice, nest);
  consider(choice, &elsewhere, nest, false, left * (is_large ? start_over_weight : 1));
  consider(choice, &best->config, nest, true, left * (is_large ? 1 : refine_weight));
  free(elsewhere.at);
}

static double priority_to_beat(const struct uc_tuner *tuner, const struct uc_group *group) {
  double priority = least_priority;
  UC_EACH(trial, group->trials) {
    if (trial->result == UC_BETTER)
      priority = least_priority;
    else if (trial->result == UC_NO_BETTER)
      priority *= after_miss;
  }
  return tuner->timing == UC_BY_SAMPLES ? priority : 0;
}

bool uc_next_candidate(const struct uc_tuner *tuner, size_t group, struct uc_trial *candidate) {
  *candidate = (struct uc_trial){0};
  struct choice choice = {tuner, &tuner->groups[group], candidate,
                          priority_to_beat(tuner, &tuner->groups[group])};
  for (size_t i = 0; i < tuner->loops.count; i++)
    if (tuner->loops.at[i].nest == i && tuner->loops.at[i].group == (int)group)
      consider_nest(&choice, i);
  return candidate->config.count != 0;
}
