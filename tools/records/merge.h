/* Gathers the remarks of all translation units by source loop. */
#ifndef UCLANG_TOOLS_RECORDS_MERGE_H
#define UCLANG_TOOLS_RECORDS_MERGE_H

#include "tools/records/parse.h"

/* Starts as zero but for `records`. */
struct uc_merger {
  struct uc_records *records;
  void *loops, *paths, *messages; /* Trees of tsearch. */
  size_t loop_count;
  struct uc_count **last_count;

  /* About the record being read. */
  const char *unit;              /* Its source, once a remark names it. */
  const char *directory;         /* Where it was compiled, likewise. */
  struct uc_merged_loop *newest; /* The loops first seen in it. */
  struct uc_waiting_remark *waiting, **last_waiting;
  struct uc_arena pool;
};

/* Each record file's remarks are followed by uc_end_unit. */
void uc_merge_remark(struct uc_merger *merger, const struct uc_parsed_remark *remark);
void uc_end_unit(struct uc_merger *merger, time_t recorded_at);

/* Lists the loops in `records`, and frees the trees. */
void uc_finish_merging(struct uc_merger *merger);

#endif
