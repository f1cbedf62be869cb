/* Small questions about the state of a run. */
#include "tools/tune/tuner.h"
#include "policy/paths.h"
#include "tools/profile/command.h"
#include "tools/tune/variant.h"
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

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

struct uc_recipe uc_best_recipes(const struct uc_tuner *tuner, uc_group_set groups) {
  struct uc_recipe all = {0};
  UC_EACH_GROUP(group, groups) {
    const struct uc_trial *best = uc_best_trial(&tuner->groups[group]);
    if (best)
      uc_extend_recipe(&all, &best->recipe);
  }
  return all;
}

double uc_allowed_growth(const struct uc_tuner *tuner) {
  double fraction = tuner->options.max_growth;
  return isinf(fraction) ? fraction : fraction * (double)tuner->baseline->whole.size;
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
