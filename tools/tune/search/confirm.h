/* Decides which of the best configurations to keep, by running them together against the baseline.
 */
#ifndef UCLANG_TOOLS_TUNE_SEARCH_CONFIRM_H
#define UCLANG_TOOLS_TUNE_SEARCH_CONFIRM_H

#include "tools/tune/core/tuner.h"

/* Fills in the tuner's confirmation, unless that is settled. */
void uc_confirm(struct uc_tuner *tuner);

/* What the search leaves for confirming: builds for two attempts, and these seconds. */
enum { UC_CONFIRMING_BUILDS = 2 };
double uc_time_to_confirm(const struct uc_tuner *tuner);

#endif
