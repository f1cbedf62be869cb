/* Finds the record files of a build and reads each once, in an order that does not depend on the
 * file system. */
#include "tools/records/records.h"
#include "common/support.h"
#include "tools/common/file.h"
#include "tools/records/bridge.h"
#include "tools/records/merge.h"
#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct reader {
  struct uc_merger merger;
  uc_error_handler *report;
  void *context;
  const char *path;
  void *seen; /* A tree of struct identity. */
};

struct identity {
  uint64_t device, inode;
};

static void take(void *context, const struct uc_parsed_remark *remark) {
  struct reader *reader = context;
  uc_merge_remark(&reader->merger, remark);
}

static void fault(void *context, unsigned line, const char *message) {
  struct reader *reader = context;
  reader->merger.records->fault_count++;
  reader->report(reader->context, reader->path, line, message);
}

/* A linker's records are named otherwise, and hold no verdicts: uclang does not run there. */
static bool is_record_name(const char *name) {
  return fnmatch("*.opt.@(yaml|bitstream)", name, FNM_EXTMATCH) == 0;
}

static int compare_identities(const void *a, const void *b) {
  return memcmp(a, b, sizeof(struct identity));
}

static bool is_new(struct reader *reader, const struct stat *status) {
  struct identity *identity = uc_arena_take(&reader->merger.records->pool, sizeof *identity);
  *identity = (struct identity){status->st_dev, status->st_ino};
  return *(void **)uc_allocated(tsearch(identity, &reader->seen, compare_identities)) == identity;
}

static void read_record(struct reader *reader) {
  struct uc_file file;
  const char *failure = uc_load_file(reader->path, SIZE_MAX, &file);
  if (failure) {
    fault(reader, 0, failure);
    return;
  }
  reader->merger.records->file_count++;
  uc_parse_record(file.bytes, file.size, &(struct uc_remark_sink){take, fault, reader});
  uc_end_unit(&reader->merger, file.changed_at);
  free(file.bytes);
}

static void visit(struct reader *reader, const FTSENT *entry) {
  reader->path = entry->fts_path;
  bool is_wanted = entry->fts_level == FTS_ROOTLEVEL || is_record_name(entry->fts_name);
  struct stat status;
  if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
    fault(reader, 0, strerror(entry->fts_errno));
  else if (!is_wanted || entry->fts_info == FTS_D || entry->fts_info == FTS_DP)
    return;
  else if (stat(reader->path, &status) != 0)
    fault(reader, 0, strerror(errno));
  else if (is_new(reader, &status))
    read_record(reader);
}

static int by_name(const FTSENT **a, const FTSENT **b) {
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Links to directories are followed only where `path` itself is one. */
static void walk(struct reader *reader, const char *path) {
  char *roots[] = {(char *)path, NULL};
  FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, by_name);
  if (!tree) {
    reader->path = path;
    fault(reader, 0, strerror(errno));
    return;
  }
  for (const FTSENT *entry; (entry = fts_read(tree));)
    visit(reader, entry);
  fts_close(tree);
}

static void leave_to_pool(void *node) { (void)node; }

struct uc_records uc_read_records(const char *const *paths, size_t path_count,
                                  uc_error_handler *report, void *context) {
  struct uc_records records = {0};
  struct reader reader = {.merger.records = &records, .report = report, .context = context};
  uc_catch_crashes(true);
  for (size_t i = 0; i < path_count; i++)
    walk(&reader, paths[i]);
  uc_catch_crashes(false);
  uc_finish_merging(&reader.merger);
  tdestroy(reader.seen, leave_to_pool);
  return records;
}

void uc_free_records(struct uc_records *records) {
  uc_arena_free(&records->pool);
  *records = (struct uc_records){0};
}
