/* What the driver leaves for uclang-tune, when that runs the build. */
#ifndef UCLANG_DRIVER_TUNING_H
#define UCLANG_DRIVER_TUNING_H

#include "driver/support.h"

/* Names a directory in which each run of the driver makes one of its own, with these files. */
#define UC_JOBS_VARIABLE "UCLANG_TUNE_JOBS"

/* The working directory, the named policy or "", and then the arguments, each ended by a NUL. */
#define UC_JOB_COMMAND "command"
/* The decision records. */
#define UC_JOB_RECORDS "records.opt.yaml"
/* The headers that were read, one a line. */
#define UC_JOB_HEADERS "headers"

/* If the variable is set, adds to `line` the flags for those files and for line tables, none of
 * which changes the code. It then returns in a child process, whose exit status the driver's will
 * be. */
void uc_serve_tuner(const struct uc_strings *arguments, struct uc_strings *line);

#endif
