/* Chooses what a group tries next. */
#ifndef UCLANG_TOOLS_TUNE_SEARCH_CANDIDATES_H
#define UCLANG_TOOLS_TUNE_SEARCH_CANDIDATES_H

#include "tools/tune/core/tuner.h"

/* Fills in the configuration and focus of the most promising candidate that the group has not
 * tried. Returns false if there is none. */
bool uc_next_candidate(const struct uc_tuner *tuner, size_t group, struct uc_trial *candidate);

#endif
