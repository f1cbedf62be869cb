/* What the driver leaves for uclang-tune, when that runs the build. */
#ifndef UCLANG_COMMON_JOBS_H
#define UCLANG_COMMON_JOBS_H

#include "common/support.h"
#include <stdbool.h>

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

/* Names a directory in which the driver keeps objects from one build to the next. */
#define UC_CACHE_VARIABLE "UCLANG_TUNE_CACHE"

/* The tuner's file in that directory. For each source that the trial affects it has the real path,
 * and then a text that changes with the effect, each ended by a NUL. */
#define UC_CACHE_EFFECTS "effects"

/* What the arguments of a job say. Paths are as the arguments have them. */
struct uc_job_arguments {
  struct uc_strings sources;
  char *output, *depfile; /* NULL if there is none. */
  bool is_plain_compile;  /* It makes an object of one source, and no file but these. */
  bool names_cpu;
};

struct uc_job_arguments uc_read_job_arguments(const char *const *words, size_t count);
void uc_free_job_arguments(struct uc_job_arguments *job);

#endif
