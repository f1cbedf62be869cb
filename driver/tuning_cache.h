/* Spares uclang-tune's builds the compiles that a trial does not affect. */
#ifndef UCLANG_DRIVER_TUNING_CACHE_H
#define UCLANG_DRIVER_TUNING_CACHE_H

#include "common/jobs.h"

struct uc_cache_entry {
  char *directory; /* NULL for a job that is never cached. */
  char *effect;    /* Of the trial on the source. */
  const char *job;
  struct uc_job_arguments arguments;
};

/* `command` has the words of UC_JOB_COMMAND, and `job` is the directory of that file. */
struct uc_cache_entry uc_find_cache_entry(const char *program, const struct uc_strings *command,
                                          const char *job);

/* If the entry is up to date, writes all that the compile would write, and returns true. */
bool uc_restore_from_cache(const struct uc_cache_entry *entry);

/* After the compile has succeeded. */
void uc_store_in_cache(const struct uc_cache_entry *entry);

#endif
