/* Finds each loop of a build in an earlier one. Lines shift, a new loop renumbers those after it,
 * functions change files and trees change directories, so no one key will do. Functions are paired
 * by name and the likeness of their paths, and then their loops by ever weaker evidence. */
#include "tools/common/list.h"
#include "tools/report/report.h"
#include <string.h>

/* What tells two unrollings of one kind apart. That of a complete one is only its trip count. */
static uint64_t factor_of(const struct uc_verdict *verdict) {
  bool matters = verdict->outcome != UC_OUTCOME_COMPLETE && verdict->outcome != UC_OUTCOME_PEELED;
  return matters && verdict->factor > 1 ? verdict->factor : 1;
}

static bool is_same_fate(const struct uc_verdict *a, const struct uc_verdict *b) {
  /* The words of a further fate do not tell which other transformation it was. */
  if (a->outcome == UC_OUTCOME_TRANSFORMED && (a->is_partial || b->is_partial))
    return a->outcome == b->outcome;
  return !strcmp(a->name, b->name) && factor_of(a) == factor_of(b) &&
         (a->vector_step == b->vector_step || (a->vector_step <= 1 && b->vector_step <= 1));
}

static bool has_every_fate(const struct uc_source_loop *loop, const struct uc_source_loop *of) {
  for (const struct uc_verdict *wanted = of->verdict; wanted; wanted = wanted->next) {
    const struct uc_verdict *fate = loop->verdict;
    while (fate && !is_same_fate(fate, wanted))
      fate = fate->next;
    if (!fate)
      return false;
  }
  return true;
}

static bool is_same_outcome(const struct uc_source_loop *a, const struct uc_source_loop *b) {
  return has_every_fate(a, b) && has_every_fate(b, a);
}

bool uc_has_changed(const struct uc_row *row) {
  return row->earlier && !is_same_outcome(row->earlier->loop, row->loop);
}

/* The rows of one function, or of its overloads in one file, in source order. */
struct function {
  struct uc_row **rows;
  size_t count;
  bool is_paired;
};

struct functions {
  struct function *at;
  size_t count;
};

enum evidence {
  SAME_OUTCOME = 1 << 0,
  SAME_BODY = 1 << 1,    /* In trip count and size. */
  SIMILAR_BODY = 1 << 2, /* Likewise, as far as both verdicts give them. */
  SAME_TRIPS = 1 << 3,
  SAME_DEPTH = 1 << 4,
  SAME_POSITION = 1 << 5,
  SAME_PLACE = 1 << 6, /* In functions with the same nests. */
  UNEDITED = 1 << 7,   /* All of those have similar bodies, and their lines are as far apart. */
};

/* In order. Two loops are paired by the first of these that they have in full. */
static const unsigned proofs[] = {
    SAME_PLACE | UNEDITED,
    SAME_OUTCOME | SAME_BODY | SAME_POSITION,
    SAME_OUTCOME | SAME_BODY,
    SAME_PLACE,
    SAME_BODY,
    SAME_OUTCOME | SAME_DEPTH | SIMILAR_BODY,
    SAME_TRIPS | SAME_DEPTH,
    SIMILAR_BODY | SAME_DEPTH,
    SAME_OUTCOME | SAME_DEPTH,
    SAME_POSITION,
};

static size_t depth_of(const struct uc_source_loop *loop) {
  size_t depth = 0;
  for (const char *c = loop->position; *c; c++)
    depth += *c == '.';
  return depth;
}

static bool may_be_equal(uint64_t a, uint64_t b) { return !a || !b || a == b; }

static unsigned evidence_of_loops(const struct uc_source_loop *old,
                                  const struct uc_source_loop *new) {
  const struct uc_verdict *a = old->verdict, *b = new->verdict;
  return SAME_OUTCOME * is_same_outcome(old, new) |
         SAME_BODY * (a->size && a->size == b->size && a->trips == b->trips) |
         SIMILAR_BODY * (may_be_equal(a->size, b->size) && may_be_equal(a->trips, b->trips)) |
         SAME_DEPTH * (depth_of(old) == depth_of(new)) |
         SAME_TRIPS * (a->trips && a->trips == b->trips) |
         SAME_POSITION * !strcmp(old->position, new->position);
}

/* What speaks for pairing the loops of two functions one by one. */
static unsigned evidence_of_order(const struct function *old, const struct function *new) {
  unsigned evidence = old->count == new->count ? SAME_PLACE | UNEDITED : 0;
  for (size_t i = 0; evidence && i < old->count; i++) {
    const struct uc_source_loop *a = old->rows[i]->loop, *b = new->rows[i]->loop;
    if (strcmp(a->position, b->position) != 0)
      evidence = 0;
    else if (a->line - old->rows[0]->loop->line != b->line - new->rows[0]->loop->line ||
             !(evidence_of_loops(a, b) & SIMILAR_BODY))
      evidence = SAME_PLACE;
  }
  return evidence;
}

static void pair_loops(const struct function *old, const struct function *new) {
  unsigned order = evidence_of_order(old, new);
  bool *is_paired = uc_allocated(calloc(old->count, sizeof *is_paired));
  for (const unsigned *proof = proofs; proof < proofs + sizeof proofs / sizeof *proofs; proof++)
    for (size_t j = 0; j < new->count; j++) {
      size_t first = *proof & SAME_PLACE ? j : 0, end = *proof & SAME_PLACE ? j + 1 : old->count;
      for (size_t i = first; i < end && i < old->count && !new->rows[j]->earlier; i++)
        if (!is_paired[i] &&
            !(*proof & ~(order | evidence_of_loops(old->rows[i]->loop, new->rows[j]->loop)))) {
          is_paired[i] = true;
          new->rows[j]->earlier = old->rows[i];
        }
    }
  free(is_paired);
}

/* How many parts two paths share at their ends; more than any number if they are equal. */
static size_t likeness(const char *a, const char *b) {
  size_t parts = 0;
  const char *x = a + strlen(a), *y = b + strlen(b);
  for (; x > a && y > b && x[-1] == y[-1]; x--, y--)
    parts += x[-1] == '/';
  if (x == a && y == b)
    return SIZE_MAX;
  return parts + ((x == a || x[-1] == '/') && (y == b || y[-1] == '/'));
}

struct match {
  struct function *old, *new;
  size_t likeness;
};

static int likeliest_first(const void *left, const void *right) {
  const struct match *a = left, *b = right;
  int order = UC_ORDER(b->likeness, a->likeness);
  order = order ? order : UC_ORDER(a->old, b->old);
  return order ? order : UC_ORDER(a->new, b->new);
}

/* Namesakes in files of different names must at least have the same nests. */
static void pair_namesakes(struct functions old, struct functions new, bool across_files) {
  UC_LIST(struct match) matches = {0};
  UC_EACH(a, old) {
    UC_EACH(b, new) {
      struct match match = {a, b, likeness(a->rows[0]->path, b->rows[0]->path)};
      if (!a->is_paired && !b->is_paired &&
          (across_files ? evidence_of_order(a, b) : match.likeness))
        UC_APPEND(matches, match);
    }
  }
  UC_SORT(matches, likeliest_first);
  UC_EACH(match, matches) {
    if (match->old->is_paired || match->new->is_paired)
      continue;
    match->old->is_paired = match->new->is_paired = true;
    pair_loops(match->old, match->new);
  }
  free(matches.at);
}

static int by_function(const void *left, const void *right) {
  const struct uc_row *a = *(struct uc_row *const *)left, *b = *(struct uc_row *const *)right;
  int order = strcmp(a->loop->function, b->loop->function);
  return order ? order : UC_ORDER(a, b);
}

/* Ordered by name. */
static struct functions functions_of(const struct uc_report *report, struct uc_arena *pool) {
  struct uc_row **rows = (struct uc_row **)uc_arena_take(pool, report->row_count * sizeof(void *));
  for (size_t i = 0; i < report->row_count; i++)
    rows[i] = &report->rows[i];
  uc_sort((void *)rows, report->row_count, sizeof(void *), by_function);
  struct functions functions = {uc_arena_take(pool, report->row_count * sizeof *functions.at), 0};
  for (size_t i = 0; i < report->row_count; i++) {
    if (!i || strcmp(rows[i]->loop->function, rows[i - 1]->loop->function) != 0 ||
        strcmp(rows[i]->path, rows[i - 1]->path) != 0)
      functions.at[functions.count++].rows = rows + i;
    functions.at[functions.count - 1].count++;
  }
  return functions;
}

static const char *first_name(const struct functions *functions) {
  return functions->at->rows[0]->loop->function;
}

/* Takes those of this name off the front. */
static struct functions take_namesakes(struct functions *functions, const char *name) {
  struct functions namesakes = {functions->at, 0};
  for (; functions->count && !strcmp(first_name(functions), name); namesakes.count++)
    *functions = (struct functions){functions->at + 1, functions->count - 1};
  return namesakes;
}

void uc_compare(struct uc_report *report, const struct uc_report *earlier) {
  struct uc_arena pool = {0};
  struct functions old = functions_of(earlier, &pool), new = functions_of(report, &pool);
  while (old.count && new.count) {
    const char *a = first_name(&old), *b = first_name(&new), *name = strcmp(a, b) < 0 ? a : b;
    struct functions before = take_namesakes(&old, name), after = take_namesakes(&new, name);
    pair_namesakes(before, after, false);
    pair_namesakes(before, after, true);
  }
  uc_arena_free(&pool);
  report->earlier = earlier;
  for (size_t i = 0; i < report->row_count; i++)
    report->paired_count += report->rows[i].earlier != NULL;
}
