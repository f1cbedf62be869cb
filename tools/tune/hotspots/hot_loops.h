/* Runs the baseline to find the hot loops, and assigns them to groups. */
#ifndef UCLANG_TOOLS_TUNE_HOTSPOTS_HOT_LOOPS_H
#define UCLANG_TOOLS_TUNE_HOTSPOTS_HOT_LOOPS_H

#include "tools/tune/measure/workload.h"

/* Runs the baseline at least twice, which shows whether its result is steady. */
struct uc_observations uc_observe_baseline(struct uc_tuner *tuner);

/* Chooses the timing, and forms the groups. */
void uc_find_hot_loops(struct uc_tuner *tuner, const struct uc_observations *seen);

#endif
