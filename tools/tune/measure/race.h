/* Runs a new variant in turns with the incumbents of its groups, until each group has an answer. */
#ifndef UCLANG_TOOLS_TUNE_MEASURE_RACE_H
#define UCLANG_TOOLS_TUNE_MEASURE_RACE_H

#include "tools/tune/builds/variant.h"

struct uc_race {
  uc_group_set won, lost; /* A group is in neither if the race broke off. */
  double speedups[UC_MOST_GROUPS];
  const char *failure; /* Why it broke off; NULL if for lack of time. */
  struct uc_variant *failed;
};

struct uc_race uc_race(struct uc_tuner *tuner, struct uc_variant *challenger, uc_group_set groups);

#endif
