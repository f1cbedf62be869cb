/* Tells the user what came of the run, and writes the policy. */
#ifndef UCLANG_TOOLS_TUNE_OUTPUT_RESULTS_H
#define UCLANG_TOOLS_TUNE_OUTPUT_RESULTS_H

#include "tools/tune/core/tuner.h"

/* Stops the program if --write could not do its work, before any time is spent on that. */
void uc_check_writable(const struct uc_tuner *tuner);

/* The tally of candidates, and the verdict, on standard error. */
void uc_summarize(const struct uc_tuner *tuner);

/* The confirmed rules, as a policy, on standard output. */
void uc_print_rules(struct uc_tuner *tuner);

void uc_write_rules(struct uc_tuner *tuner);

/* Whether the build still has rules of an earlier run, which no trial had. */
bool uc_leaves_earlier_rules(const struct uc_tuner *tuner);

#endif
