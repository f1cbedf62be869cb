/* The loops of the build: their records, their names, and the policies that govern them. */
#ifndef UCLANG_TOOLS_TUNE_BUILDS_LOOPS_H
#define UCLANG_TOOLS_TUNE_BUILDS_LOOPS_H

#include "tools/tune/builds/jobs.h"
#include "tools/tune/core/tuner.h"

/* From the baseline's build, which wrote `list` as UCLANG_LIST_LOOPS does, and had the empty policy
 * `trial`. Adds the user's rules to the tuner's identity. */
void uc_learn_loops(struct uc_tuner *tuner, const struct uc_jobs *jobs, const char *list,
                    const char *trial);

/* Takes the latest verdicts for the `adopted` groups from another build. Returns the groups in
 * which that build left a request unmet that the baseline did not. */
uc_group_set uc_read_verdicts(struct uc_tuner *tuner, const struct uc_jobs *jobs,
                              uc_group_set adopted);

#endif
