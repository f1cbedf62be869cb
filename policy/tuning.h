/* How uclang-tune tries rules without touching the user's policy, knows those that it wrote, and
 * asks for trip counts. */
#ifndef UCLANG_POLICY_TUNING_H
#define UCLANG_POLICY_TUNING_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Names a policy file whose rules take the place of those that uclang-tune wrote in the nearest
 * policy. So a trial is compiled as it would be after --write. */
#define UC_TRIAL_VARIABLE "UCLANG_TUNE_RULES"

/* Names a directory. Code that is compiled under it counts the iterations of each loop for which
 * that holds a histogram: a file at the path that this format makes of the loop's real file, line
 * and position. */
#define UC_HISTOGRAMS_VARIABLE "UCLANG_TUNE_HISTOGRAMS"
#define UC_LOOP_KEY_FORMAT "%s:%u:%s"

/* A histogram has 64 bits for each trip count, with the iterations of all runs of that length. The
 * last also stands for all longer runs. */
enum { UC_HISTOGRAM_BINS = 4098 };

/* Starts the comment on the line of each rule that uclang-tune wrote. */
#define UC_TUNED_MARK "# uclang-tune:"

/* Set where the arguments name a processor. The tuner's rules then have a `cpu`, and those without
 * one, which serve other builds too, count as the user's. */
#define UC_NAMED_CPU_VARIABLE "UCLANG_TUNE_NAMED_CPU"
#define UC_CPU_SELECTOR_TEXT " cpu = "

static inline bool uc_line_has(const char *line, const char *text) {
  return memmem(line, strcspn(line, "\n"), text, strlen(text)) != NULL;
}

/* Whether a trial takes the place of the rule on this line of a text from uc_screen. */
static inline bool uc_is_tuned_line(const char *line) {
  return uc_line_has(line, UC_TUNED_MARK) &&
         (!getenv(UC_NAMED_CPU_VARIABLE) || uc_line_has(line, UC_CPU_SELECTOR_TEXT));
}

#endif
