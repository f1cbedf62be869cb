/* Code belongs to the function that it is written in, wherever it is inlined. A clone, an OpenMP
 * region or a lambda counts as the function that it comes from. */
#include "tools/tune/core/groups.h"
#include "common/options.h"
#include "tools/profile/shares.h"
#include <ctype.h>
#include <string.h>

/* The mangled name of what is local to f is "_ZZ", f's without "_Z", "E" and more. */
static const json_t *find_enclosing(const json_t *names, const char *local) {
  char *rest, *name = uc_format("_Z%s", local);
  size_t length = isdigit((unsigned char)*local) ? strtoul(local, &rest, 10) : 0;
  const json_t *found = length && length < strlen(rest) && rest[length] == 'E'
                            ? json_object_getn(names, rest, length)
                            : NULL;
  for (const char *end = name; !found && (end = strchr(end + 1, 'E'));)
    found = json_object_getn(names, name, (size_t)(end - name));
  free(name);
  return found;
}

static const json_t *find_symbol(const json_t *names, const char *symbol) {
  const json_t *found = json_object_getn(names, symbol, strcspn(symbol, "."));
  const char *local = uc_after(symbol, "_ZZ");
  return found || !local ? found : find_enclosing(names, local);
}

static struct uc_text inlined_key(const char *name) {
  return uc_text_of(" %s", uc_short_name(name).at);
}

static void add_names(struct uc_tuner *tuner, const struct uc_known_loop *loop) {
  const char *name;
  const json_t *unused;
  json_object_foreach(loop->names, name, unused) {
    json_object_set_new(tuner->group_of_name, name, json_integer(loop->group));
  }
  json_object_set_new_nocheck(tuner->group_of_name, inlined_key(loop->source->function).at,
                              json_integer(loop->group));
}

void uc_form_groups(struct uc_tuner *tuner) {
  double hottest[UC_MOST_GROUPS] = {0};
  json_decref(tuner->group_of_name);
  tuner->group_of_name = json_object();
  tuner->group_count = 0;
  UC_EACH(loop, tuner->loops) {
    if (loop->group == UC_NO_GROUP)
      continue;
    struct uc_group *group = &tuner->groups[loop->group];
    if (loop->share >= hottest[loop->group]) {
      hottest[loop->group] = loop->share;
      group->name = tuner->timing == UC_AS_A_WHOLE ? "the workload" : loop->source->function;
    }
    group->incumbent = tuner->baseline;
    if ((size_t)loop->group >= tuner->group_count)
      tuner->group_count = (size_t)loop->group + 1;
    add_names(tuner, loop);
  }
}

static int group_in(const json_t *number) {
  return number ? (int)json_integer_value(number) : UC_NO_GROUP;
}

int uc_group_of_name(const struct uc_tuner *tuner, const char *name) {
  return group_in(json_object_get(tuner->group_of_name, name));
}

int uc_group_of_scope(const struct uc_tuner *tuner, const struct uc_scope *scope) {
  return scope->depth ? uc_group_of_name(tuner, inlined_key(scope->name).at)
                      : group_in(find_symbol(tuner->group_of_name, scope->name));
}

int uc_group_at(const struct uc_image *image, uint64_t address) {
  const struct uc_scope *scopes[UC_MOST_FRAMES];
  for (size_t i = 0, count = uc_scopes_at(image, address, scopes); i < count; i++)
    if (scopes[i]->group != UC_NO_GROUP)
      return scopes[i]->group;
  return UC_NO_GROUP;
}
