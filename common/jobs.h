/* What the driver leaves for uclang-tune, when that runs the build. */
#ifndef UCLANG_COMMON_JOBS_H
#define UCLANG_COMMON_JOBS_H

/* Names a directory in which each run of the driver makes one of its own, with these files. */
#define UC_JOBS_VARIABLE "UCLANG_TUNE_JOBS"

/* The working directory, the named policy or "", and then the arguments, each ended by a NUL. */
#define UC_JOB_COMMAND "command"
/* The decision records. */
#define UC_JOB_RECORDS "records.opt.yaml"
/* The headers that were read, one a line. */
#define UC_JOB_HEADERS "headers"

/* All code of such a build holds this, and then the value of the variable, in a section that is not
 * loaded. */
#define UC_CODE_MARK "uclang-tune:"

#endif
