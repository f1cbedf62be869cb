/* What a configuration says of the loops of a run: its rules, its description, its hash. */
#ifndef UCLANG_TOOLS_TUNE_CORE_RULES_H
#define UCLANG_TOOLS_TUNE_CORE_RULES_H

#include "tools/tune/core/tuner.h"

/* A hash of what the configuration sets in one nest; 0 if nothing. */
uint64_t uc_hash_nest(const struct uc_tuner *tuner, const struct uc_config *config, size_t nest);

/* "{ ... }" with the settings of the loop that `*next` has reached, for a policy in `directory`.
 * Moves `*next` on to the next loop. A new string. */
char *uc_next_rule(const struct uc_tuner *tuner, const struct uc_config *config, size_t *next,
                   const char *directory);

/* "fir loop 1.2: count = 4;", for messages. A new string. */
char *uc_describe_config(const struct uc_tuner *tuner, const struct uc_config *config);

#endif
