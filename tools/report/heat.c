/* Gives each loop its share of the time, from samples of a workload or from a profile's counts.
 *
 * The source is cut into stretches: one starts with each loop, and another after its last line. A
 * line belongs to the last stretch that starts at or before it. */
#include "tools/common/cli.h"
#include "tools/profile/profile.h"
#include "tools/report/source.h"
#include <math.h>
#include <string.h>

/* With fewer, a loop of 1% has hardly a sample. */
enum { ENOUGH_SAMPLES = 400 };

struct stretch {
  struct uc_source_loop start; /* What uc_share_out takes for a loop. */
  struct uc_row *row;          /* The innermost loop that holds it, or NULL. */
};

struct stretches {
  struct stretch *at;
  size_t count;
};

/* Ends those of `open` and its parents that `next` lies beyond, and returns the innermost left. */
static struct uc_row *close_loops(struct stretches *stretches, struct uc_row *open,
                                  const struct uc_row *next) {
  while (open && (!next || open->last_line < next->loop->line)) {
    struct stretch after = {*open->loop, open};
    after.start.line = open->last_line + 1;
    while (after.row && after.row->last_line < after.start.line)
      after.row = after.row->parent;
    UC_APPEND(*stretches, after);
    open = after.row;
  }
  return open;
}

/* Also sets each row's parent. */
static struct stretches cut_source(struct uc_report *report) {
  struct stretches stretches = {0};
  uc_find_last_lines(report);
  for (struct uc_row *row = report->rows; row < report->rows + report->row_count;) {
    struct uc_row *open = NULL;
    for (const struct uc_row *stop = uc_end_of_file(report, row); row < stop; row++) {
      row->parent = close_loops(&stretches, open, row);
      open = row->last_line ? row : row->parent;
      UC_APPEND(stretches, (struct stretch){*row->loop, row});
    }
    close_loops(&stretches, open, NULL);
  }
  return stretches;
}

static void add_within(struct uc_row *row, double share) {
  for (; row; row = row->parent)
    row->share_within += share;
}

static void add_share(struct uc_row *row, double share) {
  if (row)
    row->share += share;
  add_within(row, share);
}

static struct uc_shares run(const char *command, const struct stretches *stretches) {
  struct uc_records starts = {.loop_count = stretches->count};
  starts.loops =
      (struct uc_source_loop **)uc_arena_take(&starts.pool, stretches->count * sizeof(void *));
  for (size_t i = 0; i < stretches->count; i++)
    starts.loops[i] = &stretches->at[i].start;
  struct uc_ending ending;
  uc_prepare_commands("stopped");
  struct uc_shares shares = uc_profile_command(command, &starts, &ending);
  uc_free_records(&starts);
  if (ending.sampling_error)
    uc_fatal("sampling is not permitted here (perf_event_open: %s); see "
             "/proc/sys/kernel/perf_event_paranoid, or build with -fprofile-use",
             strerror(ending.sampling_error));
  if (ending.status)
    uc_fatal("the workload failed with status %d: %s", ending.status, command);
  if (shares.samples < ENOUGH_SAMPLES)
    uc_say("warning: the workload gave only %zu samples; let it run longer", shares.samples);
  else if (shares.with_line < shares.samples / 2)
    uc_say("warning: most of the time went to code without line tables; is the program stripped, "
           "or from another build?");
  return shares;
}

void uc_sample_heat(struct uc_report *report, const char *command) {
  struct stretches stretches = cut_source(report);
  struct uc_shares shares = run(command, &stretches);
  for (size_t i = 0; i < stretches.count; i++)
    add_share(stretches.at[i].row, shares.of_loop[i]);
  UC_EACH(call, shares.calls) {
    bool is_in_own_loop = stretches.at[call->inner].row;
    (is_in_own_loop ? add_within : add_share)(stretches.at[call->outer].row, call->share);
  }
  report->heat = UC_SAMPLED;
  report->samples = shares.samples;
  uc_free_shares(&shares);
  free(stretches.at);
}

static struct uc_row *row_at(const struct stretches *stretches, const struct uc_count *count) {
  size_t end = 0;
  for (size_t high = stretches->count; end < high;) {
    size_t middle = (end + high) / 2;
    const struct uc_source_loop *start = &stretches->at[middle].start;
    int order = strcmp(start->file, count->file);
    if (order ? order < 0 : start->line <= count->line)
      end = middle + 1;
    else
      high = middle;
  }
  const struct stretch *last = end ? &stretches->at[end - 1] : NULL;
  return last && !strcmp(last->start.file, count->file) ? last->row : NULL;
}

static double work_of(const struct uc_count *count) {
  return (double)count->runs * (double)count->instructions;
}

struct placed_count {
  const struct uc_count *count;
  struct uc_row *row;
  size_t number;
};

static int compare_functions(const struct uc_count *a, const struct uc_count *b) {
  return a->record != b->record ? UC_ORDER(a->record, b->record) : strcmp(a->symbol, b->symbol);
}

static int by_function(const void *left, const void *right) {
  const struct placed_count *a = left, *b = right;
  int order = compare_functions(a->count, b->count);
  return order ? order : UC_ORDER(a->number, b->number);
}

/* The loop with the count most like that of `block`; of several, the nearest in the code. */
static struct uc_row *likeliest_loop(const struct placed_count *counts, size_t length,
                                     const struct placed_count *block) {
  const struct placed_count *best = block;
  double least = INFINITY;
  for (const struct placed_count *each = counts; each < counts + length; each++) {
    double gap = fabs(log((double)each->count->runs / (double)block->count->runs));
    if (each->row && (gap < least || (gap == least && labs(each - block) < labs(best - block)))) {
      least = gap;
      best = each;
    }
  }
  return best->row;
}

/* A block may start with no line, or with one of an inlined function. If it runs more often than
 * its function is called, it is in a loop all the same. */
static void share_out_function(const struct placed_count *counts, size_t length, double work) {
  uint64_t calls = 0;
  for (const struct placed_count *block = counts; block < counts + length; block++) {
    if (!block->count->instructions)
      continue;
    calls = calls ? calls : block->count->runs;
    bool is_astray = !block->row && block->count->runs > calls;
    add_share(is_astray ? likeliest_loop(counts, length, block) : block->row,
              work_of(block->count) / work);
  }
}

void uc_count_heat(struct uc_report *report, const struct uc_count *counts) {
  double work = 0;
  for (const struct uc_count *count = counts; count; count = count->next)
    work += work_of(count);
  if (!work)
    return;
  struct stretches stretches = cut_source(report);
  UC_LIST(struct placed_count) placed = {0};
  for (const struct uc_count *count = counts; count; count = count->next)
    UC_APPEND(placed, (struct placed_count){count, row_at(&stretches, count), placed.count});
  UC_SORT(placed, by_function);
  for (size_t i = 0, end = 0; i < placed.count; i = end) {
    while (end < placed.count && !compare_functions(placed.at[i].count, placed.at[end].count))
      end++;
    share_out_function(placed.at + i, end - i, work);
  }
  report->heat = UC_COUNTED;
  free(placed.at);
  free(stretches.at);
}
