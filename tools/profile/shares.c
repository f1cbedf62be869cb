/* The records say where a loop starts but not where it ends, so a line counts for the last loop of
 * its function that starts at or before it. */
#include "tools/profile/shares.h"
#include "policy/names.h"
#include "tools/profile/demangle.h"
#include <jansson.h>
#include <string.h>

enum { NO_LOOP = -1 };

struct attribution {
  const struct uc_source_loop *const *loops;
  json_t *by_file; /* Paths in line tables may be remapped, so only their last parts are keys. */
  struct uc_shares shares;
};

struct uc_text uc_short_name(const char *name) {
  char *plain = uc_format("%s", name);
  uc_strip_template_arguments(plain);
  const char *last = plain;
  for (const char *colons; (colons = strstr(last, "::"));)
    last = colons + strlen("::");
  struct uc_text text = uc_text_of("%s", last);
  free(plain);
  return text;
}

/* A clone or an OpenMP region has its function's symbol, a dot and more. */
static struct uc_text function_of(const struct uc_scope *scope) {
  if (scope->depth)
    return uc_short_name(scope->name);
  char *symbol = uc_format("%.*s", (int)strcspn(scope->name, "."), scope->name);
  char *demangled = uc_demangled_base_name(symbol);
  struct uc_text name = uc_short_name(demangled ? demangled : symbol);
  free(demangled);
  free(symbol);
  return name;
}

static ptrdiff_t loop_at(const struct attribution *attribution, const struct uc_scope *scope,
                         const char *file, unsigned line) {
  const json_t *numbers = json_object_get(attribution->by_file, file ? basename(file) : "");
  struct uc_text function = function_of(scope);
  /* A lambda's loops go by the name of the function around it. */
  bool is_lambda = !strcmp(function.at, "operator()");
  const char *tried = "";
  for (size_t i = json_array_size(numbers); i--;) {
    ptrdiff_t number = (ptrdiff_t)json_integer_value(json_array_get(numbers, i));
    const struct uc_source_loop *loop = attribution->loops[number];
    if (loop->line > line || !strcmp(loop->file, tried))
      continue;
    if (is_lambda || !strcmp(function.at, uc_short_name(loop->function).at))
      return number;
    /* One macro may define several functions on a line. */
    tried = loop->line == line ? "" : loop->file;
  }
  return NO_LOOP;
}

static void add_call(struct uc_shares *shares, size_t inner, size_t outer, double share) {
  UC_EACH(call, shares->calls) {
    if (call->inner == inner && call->outer == outer) {
      call->share += share;
      return;
    }
  }
  UC_APPEND(shares->calls, (struct uc_call){inner, outer, share});
}

static void attribute(struct attribution *attribution, struct uc_hit hit, size_t samples) {
  struct uc_shares *shares = &attribution->shares;
  const struct uc_scope *scopes[UC_MOST_FRAMES];
  size_t count = uc_scopes_at(hit.image, hit.address, scopes);
  unsigned line;
  const char *file = uc_line_at(hit.image, hit.address, &line);
  if (!count || !file)
    return;
  shares->with_line += samples;
  double share = (double)samples / (double)shares->samples;
  ptrdiff_t inner = NO_LOOP;
  for (size_t i = 0; i < count; i++) {
    ptrdiff_t loop = loop_at(attribution, scopes[i], file, line);
    if (loop != NO_LOOP && inner != NO_LOOP) {
      add_call(shares, (size_t)inner, (size_t)loop, share);
      break;
    }
    if (loop != NO_LOOP)
      shares->of_loop[inner = loop] += share;
    file = scopes[i]->call_file;
    line = scopes[i]->call_line;
  }
}

static int by_place(const void *left, const void *right) {
  const struct uc_hit *a = left, *b = right;
  return a->image != b->image ? UC_ORDER((uintptr_t)a->image, (uintptr_t)b->image)
                              : UC_ORDER(a->address, b->address);
}

static json_t *loops_by_file(const struct uc_source_loop *const *loops, size_t count) {
  json_t *by_file = json_object();
  for (size_t i = 0; i < count; i++) {
    const char *name = basename(loops[i]->file);
    if (!json_object_get(by_file, name))
      json_object_set_new_nocheck(by_file, name, json_array());
    json_array_append_new(json_object_get(by_file, name), json_integer((json_int_t)i));
  }
  return by_file;
}

struct uc_shares uc_share_out(const struct uc_source_loop *const *loops, size_t loop_count,
                              struct uc_hit *hits, size_t hit_count, size_t samples) {
  struct attribution attribution = {
      loops,
      loops_by_file(loops, loop_count),
      {.of_loop = uc_allocated(calloc(loop_count + 1, sizeof(double))), .samples = samples}};
  uc_sort(hits, hit_count, sizeof *hits, by_place);
  for (size_t i = 0, end = 0; i < hit_count; i = end) {
    while (end < hit_count && !by_place(&hits[i], &hits[end]))
      end++;
    attribute(&attribution, hits[i], end - i);
  }
  json_decref(attribution.by_file);
  return attribution.shares;
}

void uc_free_shares(struct uc_shares *shares) {
  free(shares->of_loop);
  free(shares->calls.at);
}
