/* Small questions about the state of a run. */
#include "tools/tune/core/tuner.h"
#include "policy/paths.h"
#include "tools/profile/command.h"
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

static bool is_within(const struct uc_tuner *tuner, size_t inner, size_t outer) {
  while (inner > outer && tuner->loops.at[inner].parent != inner)
    inner = tuner->loops.at[inner].parent;
  return inner == outer;
}

size_t uc_end_of_loop(const struct uc_tuner *tuner, size_t loop) {
  size_t end = loop + 1;
  while (end < tuner->loops.count && is_within(tuner, end, loop))
    end++;
  return end;
}

double uc_share_within(const struct uc_tuner *tuner, size_t loop) {
  double share = 0;
  for (size_t i = loop, end = uc_end_of_loop(tuner, loop); i < end; i++)
    share += tuner->loops.at[i].share;
  return share;
}

bool uc_is_worth_tuning(const struct uc_tuner *tuner, size_t loop) {
  static const double least_share = 0.005;
  return uc_share_within(tuner, loop) >= least_share;
}

struct uc_trial *uc_best_trial(const struct uc_group *group) {
  for (size_t i = group->trials.count; i--;)
    if (group->trials.at[i].result == UC_BETTER)
      return &group->trials.at[i];
  return NULL;
}

uc_group_set uc_improved_groups(const struct uc_tuner *tuner) {
  uc_group_set improved = 0;
  for (size_t i = 0; i < tuner->group_count; i++)
    improved |= uc_best_trial(&tuner->groups[i]) ? uc_only(i) : 0;
  return improved;
}

struct uc_config uc_best_configs(const struct uc_tuner *tuner, uc_group_set groups) {
  struct uc_config all = {0};
  UC_EACH_GROUP(group, groups) {
    const struct uc_trial *best = uc_best_trial(&tuner->groups[group]);
    if (best)
      uc_extend_config(&all, &best->config);
  }
  return all;
}

const char *uc_scratch_path(struct uc_tuner *tuner, const char *name) {
  return uc_join_path(&tuner->pool, tuner->scratch, name);
}

void uc_progress(const struct uc_tuner *tuner, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int left = (int)ceil(fmax(tuner->end - uc_now(), 0));
  fprintf(stderr, "[%d:%02d left] ", left / 60, left % 60);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
}
