/* Runs a workload once, and finds the share of its time that each loop takes. Link with
 * uclang-profile. */
#ifndef UCLANG_TOOLS_PROFILE_PROFILE_H
#define UCLANG_TOOLS_PROFILE_PROFILE_H

#include "tools/profile/command.h"
#include "tools/profile/shares.h"

/* Runs `line` with sh, its output going to standard error. `*ending` gets its status, and the cause
 * if sampling is not permitted. Call uc_prepare_commands first. */
struct uc_shares uc_profile_command(const char *line, const struct uc_records *records,
                                    struct uc_ending *ending);

#endif
