/* The runs of uclang in the last build, from what the driver noted of them. */
#ifndef UCLANG_TOOLS_TUNE_BUILDS_JOBS_H
#define UCLANG_TOOLS_TUNE_BUILDS_JOBS_H

#include "tools/common/list.h"
#include "tools/records/records.h"

/* Their directory, in the scratch directory. */
#define UC_JOBS_NAME "jobs"

/* Paths are real, and only files that still exist are named. */
struct uc_job {
  const char *notes;     /* The directory of its files. */
  const char *directory; /* Where it ran. */
  const char *policy;    /* As for UCLANG_POLICY. */
  const char *output;    /* NULL if none is known. */
  struct uc_strings sources;
  bool names_cpu; /* By -march or -mcpu. */
};

struct uc_jobs {
  struct uc_arena pool;
  struct uc_job *at;
  size_t count;
};

struct uc_jobs uc_read_jobs(const char *directory);
void uc_free_jobs(struct uc_jobs *jobs);

bool uc_was_compiled(const struct uc_jobs *jobs, const char *source);

/* A hash of the contents of all sources and headers, but the system's. */
uint64_t uc_hash_sources(struct uc_jobs *jobs);

struct uc_records uc_records_of(const struct uc_job *job);

#endif
