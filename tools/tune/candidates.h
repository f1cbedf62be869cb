/* Chooses what a group tries next. */
#ifndef UCLANG_TOOLS_TUNE_CANDIDATES_H
#define UCLANG_TOOLS_TUNE_CANDIDATES_H

#include "tools/tune/tuner.h"

/* Fills in the recipe and novelty of the most promising candidate that the group has not tried.
 * Returns false if there is none. */
bool uc_next_candidate(const struct uc_tuner *tuner, size_t group, struct uc_trial *candidate);

#endif
