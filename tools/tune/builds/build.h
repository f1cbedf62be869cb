/* Runs the user's build. */
#ifndef UCLANG_TOOLS_TUNE_BUILDS_BUILD_H
#define UCLANG_TOOLS_TUNE_BUILDS_BUILD_H

#include "tools/tune/builds/variant.h"

/* The first build, from which the tuner learns the loops and the products. */
void uc_build_baseline(struct uc_tuner *tuner);

/* Whether the present stage has room for another build, and for `runs` runs after it. */
bool uc_can_build(const struct uc_tuner *tuner, unsigned runs);

/* Returns NULL, with the cause in `*failure` if the configuration is at fault, and with NULL there
 * if time ran out. */
struct uc_variant *uc_build(struct uc_tuner *tuner, const struct uc_config *config,
                            const char **failure);

/* The same, with the best configurations of these groups. */
struct uc_variant *uc_build_best(struct uc_tuner *tuner, uc_group_set groups, const char **failure);

/* The directory of histograms, in the scratch directory. */
#define UC_HISTOGRAMS_NAME "histograms"

/* The baseline, with each loop that has a histogram counting its iterations there. */
struct uc_variant *uc_build_instrumented(struct uc_tuner *tuner, const char **failure);

/* Takes the latest verdicts for these groups from the last build. */
void uc_adopt_verdicts(struct uc_tuner *tuner, uc_group_set groups);

/* The groups whose configurations the last build could not carry out, and so warned about. */
uc_group_set uc_unmet_groups(struct uc_tuner *tuner);

/* Builds as the user would, under the policy as it is now. Returns a hash of the instructions. */
uint64_t uc_build_finally(struct uc_tuner *tuner);

#endif
