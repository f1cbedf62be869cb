/* The records say where a loop starts but not where it ends, so a line counts for the last loop of
 * its function that starts at or before it. That only orders the candidates: they are judged by the
 * time of whole functions. */
#include "tools/tune/heat.h"
#include "tools/tune/groups.h"
#include <string.h>

enum { NO_LOOP = -1 };

/* The loops of a file are in the order of their lines. Paths in line tables may be remapped, so
 * only their last parts are compared. */
static ptrdiff_t loop_at(const struct uc_tuner *tuner, const json_t *by_file,
                         const struct uc_scope *scope, const char *file, unsigned line) {
  const json_t *numbers = json_object_get(by_file, file ? basename(file) : "");
  /* A lambda's loops go by the name of the function around it. */
  bool is_lambda = !strcmp(scope->name, "operator()");
  const char *tried = "";
  for (size_t i = json_array_size(numbers); i--;) {
    ptrdiff_t number = (ptrdiff_t)json_integer_value(json_array_get(numbers, i));
    const struct uc_known_loop *loop = &tuner->loops.at[number];
    if (loop->source->line > line || !strcmp(loop->source->file, tried))
      continue;
    if (is_lambda || uc_scope_holds(scope, loop))
      return number;
    /* One macro may define several functions on a line. */
    tried = loop->source->line == line ? "" : loop->source->file;
  }
  return NO_LOOP;
}

static void add_call(struct uc_calls *calls, size_t inner, size_t outer, double share) {
  UC_EACH(call, *calls) {
    if (call->inner == inner && call->outer == outer) {
      call->share += share;
      return;
    }
  }
  UC_APPEND(*calls, (struct uc_call){inner, outer, share});
}

/* Returns whether the address has a function and a line. */
static bool charge(struct uc_tuner *tuner, const json_t *by_file, struct uc_hit hit, double share,
                   struct uc_calls *calls) {
  const struct uc_scope *scopes[UC_MOST_FRAMES];
  size_t count = uc_scopes_at(hit.image, hit.address, scopes);
  unsigned line;
  const char *file = uc_line_at(hit.image, hit.address, &line);
  if (!count || !file)
    return false;
  ptrdiff_t inner = NO_LOOP;
  for (size_t i = 0; i < count; i++) {
    ptrdiff_t loop = loop_at(tuner, by_file, scopes[i], file, line);
    if (loop != NO_LOOP && inner != NO_LOOP) {
      add_call(calls, (size_t)inner, (size_t)loop, share);
      break;
    }
    if (loop != NO_LOOP)
      tuner->loops.at[inner = loop].share += share;
    file = scopes[i]->call_file;
    line = scopes[i]->call_line;
  }
  return true;
}

static int by_place(const void *left, const void *right) {
  const struct uc_hit *a = left, *b = right;
  return a->image != b->image ? UC_ORDER((uintptr_t)a->image, (uintptr_t)b->image)
                              : UC_ORDER(a->address, b->address);
}

static json_t *loops_by_file(const struct uc_tuner *tuner) {
  json_t *by_file = json_object();
  for (size_t i = 0; i < tuner->loops.count; i++) {
    const char *name = basename(tuner->loops.at[i].source->file);
    if (!json_object_get(by_file, name))
      json_object_set_new_nocheck(by_file, name, json_array());
    json_array_append_new(json_object_get(by_file, name), json_integer((json_int_t)i));
  }
  return by_file;
}

size_t uc_take_heat(struct uc_tuner *tuner, const struct uc_observations *seen,
                    struct uc_calls *calls) {
  json_t *by_file = loops_by_file(tuner);
  const struct uc_hit *hits = seen->hits.at;
  size_t with_line = 0;
  UC_SORT(seen->hits, by_place);
  for (size_t i = 0, end = 0; i < seen->hits.count; i = end) {
    while (end < seen->hits.count && !by_place(&hits[i], &hits[end]))
      end++;
    if (charge(tuner, by_file, hits[i], (double)(end - i) / (double)seen->samples, calls))
      with_line += end - i;
  }
  json_decref(by_file);
  return with_line;
}
