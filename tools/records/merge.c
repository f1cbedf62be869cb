/* Gathers the remarks of all translation units by source loop. A header's loop is known by its real
 * path, however each unit spelled it, and memory grows only with what is new. */
#include "tools/records/merge.h"
#include "common/support.h"
#include "policy/paths.h"
#include "tools/records/fields.h"
#include <fnmatch.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

struct uc_merged_loop {
  struct uc_source_loop loop;
  struct uc_note **last_note;
  size_t last_record; /* The number of the last record file with a verdict on it. */
  struct uc_merged_loop *older;
};

struct uc_waiting_remark {
  struct uc_parsed_remark remark;
  struct uc_waiting_remark *next;
};

struct known_path {
  const char *directory, *file, *real;
  bool is_system, is_unit;
};

struct known_message {
  const struct uc_merged_loop *loop;
  const char *text;
  struct uc_verdict *verdict;
};

/* The headers of the C and C++ libraries and of the compiler, in a sysroot too. */
static const char *const system_paths[] = {"*/usr/?(local/)include/*",
                                           "*/usr/+([!/-])-+([!/])/include/*", "*/include/c++/*",
                                           "*/lib/@(clang|gcc|gcc-cross)/*/include/*", NULL};
static const char *const unit_paths[] = {"*.[cC]", "*.cc", "*.c[px+][px+]", NULL};

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static bool matches_any(const char *const *globs, const char *path) {
  while (*globs && fnmatch(*globs, path, FNM_EXTMATCH) != 0)
    globs++;
  return *globs;
}

static int compare_paths(const void *left, const void *right) {
  const struct known_path *a = left, *b = right;
  int order = strcmp(a->file, b->file);
  return order ? order : strcmp(a->directory, b->directory);
}

static int compare_messages(const void *left, const void *right) {
  const struct known_message *a = left, *b = right;
  return a->loop != b->loop ? ORDER((uintptr_t)a->loop, (uintptr_t)b->loop)
                            : strcmp(a->text, b->text);
}

static int compare_names(const struct uc_source_loop *a, const struct uc_source_loop *b) {
  int order = strcmp(a->file, b->file);
  order = order ? order : strcmp(a->function, b->function);
  return order ? order : strverscmp(a->position, b->position);
}

static int compare_places(const void *left, const void *right) {
  const struct uc_source_loop *a = left, *b = right;
  int order = a->file == b->file ? 0 : strcmp(a->file, b->file);
  order = order ? order : ORDER(a->line, b->line);
  order = order ? order : ORDER(a->column, b->column);
  return order ? order : compare_names(a, b);
}

static void *find(void *const *tree, const void *key, __compar_fn_t compare) {
  void **found = (void **)tfind(key, tree, compare);
  return found ? *found : NULL;
}

static void *insert(struct uc_merger *merger, void **tree, const void *key, size_t size,
                    __compar_fn_t compare) {
  void *copy = memcpy(uc_arena_take(&merger->records->pool, size), key, size);
  uc_allocated(tsearch(copy, tree, compare));
  return copy;
}

static const struct known_path *resolve(struct uc_merger *merger,
                                        const struct uc_parsed_remark *remark) {
  struct known_path path = {.directory = remark->directory, .file = remark->file, .real = ""};
  const struct known_path *known = find(&merger->paths, &path, compare_paths);
  if (known)
    return known;
  struct uc_arena *pool = &merger->records->pool;
  path.directory = uc_arena_copy(pool, path.directory);
  path.file = uc_arena_copy(pool, path.file);
  if (*path.file)
    path.real = uc_real_path(pool, *path.directory && *path.file != '/'
                                       ? uc_join_path(pool, path.directory, path.file)
                                       : path.file);
  path.is_system = matches_any(system_paths, path.real);
  path.is_unit = matches_any(unit_paths, path.real);
  return insert(merger, &merger->paths, &path, sizeof path, compare_paths);
}

static struct uc_merged_loop *loop_for(struct uc_merger *merger,
                                       const struct uc_parsed_remark *remark) {
  const struct known_path *path = resolve(merger, remark);
  if (path->is_unit)
    merger->unit = path->real;
  struct uc_merged_loop key = {.loop = {.file = path->real,
                                        .line = remark->line,
                                        .column = remark->column,
                                        .function = remark->function,
                                        .position = remark->position,
                                        .is_system = path->is_system},
                               .older = merger->newest};
  struct uc_merged_loop *merged = find(&merger->loops, &key, compare_places);
  if (merged)
    return merged;
  key.loop.function = uc_arena_copy(&merger->records->pool, remark->function);
  key.loop.position = uc_arena_copy(&merger->records->pool, remark->position);
  merged = merger->newest = insert(merger, &merger->loops, &key, sizeof key, compare_places);
  merged->last_note = &merged->loop.notes;
  merger->loop_count++;
  return merged;
}

static bool outranks(const struct uc_verdict *a, const struct uc_verdict *b) {
  if (a->is_partial != b->is_partial)
    return b->is_partial;
  if (a->is_unmet != b->is_unmet)
    return a->is_unmet;
  return a->outcome != b->outcome ? a->outcome < b->outcome : a->speedup > b->speedup;
}

static void add_verdict(struct uc_source_loop *loop, struct uc_verdict *verdict) {
  struct uc_verdict **link = &loop->verdict;
  while (*link && !outranks(verdict, *link))
    link = &(*link)->next;
  verdict->next = *link;
  *link = verdict;
}

static void add_message(struct uc_merger *merger, struct uc_merged_loop *merged,
                        const struct uc_verdict *verdict, bool is_note) {
  struct known_message message = {.loop = merged, .text = verdict->message};
  const struct known_message *known = find(&merger->messages, &message, compare_messages);
  if (known) {
    known->verdict->units++;
    return;
  }
  message.verdict = uc_copy_verdict(&merger->records->pool, verdict);
  message.text = message.verdict->message;
  if (is_note) {
    struct uc_note *note = *merged->last_note = uc_arena_take(&merger->records->pool, sizeof *note);
    *note = (struct uc_note){.message = message.text, .fields = message.verdict};
    merged->last_note = &note->next;
  } else {
    add_verdict(&merged->loop, message.verdict);
  }
  insert(merger, &merger->messages, &message, sizeof message, compare_messages);
}

static void add_to_loop(struct uc_merger *merger, const struct uc_parsed_remark *remark) {
  struct uc_merged_loop *merged = loop_for(merger, remark);
  if (remark->kind == UC_PARSED_VERDICT && merged->last_record != merger->records->file_count) {
    merged->last_record = merger->records->file_count;
    merged->loop.units++;
  }
  for (const struct uc_verdict *fate = &remark->verdict; fate; fate = fate->next)
    add_message(merger, merged, fate, remark->kind == UC_PARSED_NOTE);
}

static void add_count(struct uc_merger *merger, const struct uc_parsed_remark *remark) {
  struct uc_records *records = merger->records;
  struct uc_count *count = uc_arena_take(&records->pool, sizeof *count);
  *count = (struct uc_count){.file = resolve(merger, remark)->real,
                             .line = remark->line,
                             .runs = remark->runs,
                             .instructions = remark->instructions,
                             .symbol = uc_arena_copy(&records->pool, remark->verdict.symbol),
                             .record = records->file_count};
  *(merger->last_count ? merger->last_count : &records->counts) = count;
  merger->last_count = &count->next;
}

/* Not every remark tells what its file name starts from, so all but verdicts wait for the end. */
void uc_merge_remark(struct uc_merger *merger, const struct uc_parsed_remark *remark) {
  struct uc_arena *pool = &merger->pool;
  if (*remark->directory && !merger->directory)
    merger->directory = uc_arena_copy(pool, remark->directory);
  if (remark->kind == UC_PARSED_VERDICT) {
    add_to_loop(merger, remark);
    return;
  }
  struct uc_waiting_remark *waiting = uc_arena_take(pool, sizeof *waiting);
  waiting->remark = *remark;
  waiting->remark.file = uc_arena_copy(pool, remark->file);
  waiting->remark.function = uc_arena_copy(pool, remark->function);
  waiting->remark.position = uc_arena_copy(pool, remark->position);
  waiting->remark.verdict = *uc_copy_verdict(pool, &remark->verdict);
  *(merger->waiting ? merger->last_waiting : &merger->waiting) = waiting;
  merger->last_waiting = &waiting->next;
}

void uc_end_unit(struct uc_merger *merger, time_t recorded_at) {
  for (struct uc_waiting_remark *each = merger->waiting; each; each = each->next) {
    each->remark.directory = merger->directory ? merger->directory : "";
    (each->remark.kind == UC_PARSED_COUNT ? add_count : add_to_loop)(merger, &each->remark);
  }
  for (struct uc_merged_loop *merged = merger->newest; merged; merged = merged->older) {
    merged->loop.unit = merger->unit ? merger->unit : merged->loop.file;
    merged->loop.recorded_at = recorded_at;
  }
  merger->newest = NULL;
  merger->waiting = NULL;
  merger->unit = merger->directory = NULL;
  uc_arena_free(&merger->pool);
}

/* A loop may have only notes, if its verdict was cut off. */
static void list_loop(const void *node, VISIT visit, void *context) {
  struct uc_records *records = context;
  struct uc_source_loop *loop = *(struct uc_source_loop *const *)node;
  if ((visit == postorder || visit == leaf) && loop->verdict)
    records->loops[records->loop_count++] = loop;
}

static int by_name_and_line(const void *left, const void *right) {
  const struct uc_source_loop *a = *(struct uc_source_loop *const *)left;
  const struct uc_source_loop *b = *(struct uc_source_loop *const *)right;
  int order = compare_names(a, b);
  return order ? order : ORDER(a->line, b->line);
}

/* The length of the run of namesakes, or of twins, with which `loops` starts. */
static size_t run_length(struct uc_source_loop *const *loops, size_t count, bool same_line) {
  size_t length = 1;
  while (length < count && !compare_names(loops[0], loops[length]) &&
         (!same_line || loops[0]->line == loops[length]->line))
    length++;
  return length;
}

static void count_namesakes(struct uc_records *records) {
  size_t count = records->loop_count, size = count * sizeof(void *);
  struct uc_source_loop **loops = (struct uc_source_loop **)uc_arena_take(&records->pool, size);
  memcpy((void *)loops, (void *)records->loops, size);
  qsort((void *)loops, count, sizeof(void *), by_name_and_line);
  for (size_t i = 0, name_end = 0, line_end = 0, namesakes = 0, twins = 0; i < count; i++) {
    if (i == name_end)
      name_end += namesakes = run_length(loops + i, count - i, false);
    if (i == line_end)
      line_end += twins = run_length(loops + i, count - i, true);
    loops[i]->namesakes = namesakes - 1;
    loops[i]->twins = twins - 1;
  }
}

static void leave_to_pool(void *node) { (void)node; }

void uc_finish_merging(struct uc_merger *merger) {
  struct uc_records *records = merger->records;
  records->loops =
      (struct uc_source_loop **)uc_arena_take(&records->pool, merger->loop_count * sizeof(void *));
  twalk_r(merger->loops, list_loop, records);
  count_namesakes(records);
  tdestroy(merger->loops, leave_to_pool);
  tdestroy(merger->paths, leave_to_pool);
  tdestroy(merger->messages, leave_to_pool);
}
