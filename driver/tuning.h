/* The driver's part in a build that uclang-tune runs; see common/jobs.h. */
#ifndef UCLANG_DRIVER_TUNING_H
#define UCLANG_DRIVER_TUNING_H

#include "common/support.h"

/* In such a build, adds to `line` the flags for those files and for line tables, none of
 * which changes the code. It then returns in a child process, whose exit status the driver's will
 * be; or it exits, if an earlier build has done this very compile. */
void uc_serve_tuner(const struct uc_strings *arguments, struct uc_strings *line);

#endif
