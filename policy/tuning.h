/* How uclang-tune tries rules without touching the user's policy, and knows those that it wrote. */
#ifndef UCLANG_POLICY_TUNING_H
#define UCLANG_POLICY_TUNING_H

#include <stdbool.h>
#include <string.h>

/* Names a policy file whose rules take the place of those that uclang-tune wrote in the nearest
 * policy. So a trial is compiled as it would be after --write. */
#define UC_TRIAL_VARIABLE "UCLANG_TUNE_RULES"

/* Starts the comment on the line of each rule that uclang-tune wrote. */
#define UC_TUNED_MARK "# uclang-tune:"

/* `line` points into a text from uc_screen. */
static inline bool uc_is_tuned_line(const char *line) {
  return memmem(line, strcspn(line, "\n"), UC_TUNED_MARK, strlen(UC_TUNED_MARK)) != NULL;
}

#endif
