/* Runs a new variant in turns with the champions of its groups, until each group has an answer. */
#ifndef UCLANG_TOOLS_TUNE_DUEL_H
#define UCLANG_TOOLS_TUNE_DUEL_H

#include "tools/tune/variant.h"

struct uc_duel {
  uc_group_set won, lost; /* A group is in neither if the duel broke off. */
  double speedups[UC_MOST_GROUPS];
  const char *failure; /* Why it broke off; NULL if for lack of time. */
  struct uc_variant *culprit;
};

struct uc_duel uc_duel(struct uc_tuner *tuner, struct uc_variant *challenger, uc_group_set groups);

#endif
