/* `uclang-policy explain`: the settings for a file or function with the place that set each, then
 * the rules that hold only for some of its functions, loops or targets. */
#include "common/support.h"
#include "policy/names.h"
#include "policy/values.h"
#include "tools/common/cli.h"
#include "tools/common/directory.h"
#include "tools/policy/commands.h"
#include "tools/policy/print.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static void print_setting(const struct uc_settings *settings, enum uc_key key, bool overrides) {
  const struct uc_setting *setting = &settings->at[key];
  struct uc_text value = uc_print_value(key, uc_value(settings, key, 0), true);
  printf("  %-28s ", uc_text_of("%s = %s", uc_schema[key].name, value.at).at);
  if (uc_is_set(settings, key))
    printf("%s:%u%s\n", uc_short_path(setting->file), setting->line,
           overrides ? " (beats pragmas)" : "");
  else
    puts("default");
}

static void print_effective(struct uc_policy *policy, const struct uc_place *place) {
  struct uc_settings settings = {0}, overriding = {0};
  uc_policy_match(policy, place, &settings, &overriding);
  for (int key = 0; key < UC_KEY_COUNT; key++) {
    bool replaced = key == UC_UNROLL && uc_is_set(&settings, UC_COUNT);
    if (uc_is_set(&settings, key) || (uc_schema[key].has_default && !replaced))
      print_setting(&settings, key, uc_is_set(&overriding, key));
  }
  puts("Other keys keep clang's values. Flags and pragmas are not shown.");
}

struct listing {
  const struct uc_policy *policy;
  /* For each key, the last rule that sets it throughout, counted from 1; 0 for none. */
  size_t last_word[UC_KEY_COUNT];
};

static bool decides(const struct uc_settings *settings, enum uc_key key) {
  if (key == UC_UNROLL || key == UC_COUNT)
    return uc_is_set(settings, UC_UNROLL) || uc_is_set(settings, UC_COUNT);
  return uc_is_set(settings, key);
}

static void note_general_rule(void *context, size_t index, unsigned failing) {
  (void)failing;
  struct listing *listing = context;
  struct uc_settings settings = uc_rule_settings(listing->policy->rules[index]);
  for (int key = 0; key < UC_KEY_COUNT; key++)
    if (decides(&settings, key))
      listing->last_word[key] = index + 1;
}

static void print_particular_rule(void *context, size_t index, unsigned failing) {
  const struct listing *listing = context;
  const struct uc_rule *rule = listing->policy->rules[index];
  if (!failing)
    return;
  fputs("\nOnly where ", stdout);
  uc_print_selectors(rule, failing);
  puts(":");
  struct uc_settings settings = uc_rule_settings(rule);
  for (int key = 0; key < UC_KEY_COUNT; key++) {
    if (!uc_is_set(&settings, key))
      continue;
    print_setting(&settings, key, uc_value(&settings, UC_OVERRIDE_PRAGMAS, false));
    if (listing->last_word[key] > index) {
      const struct uc_rule *later = listing->policy->rules[listing->last_word[key] - 1];
      printf("    no effect: the later rule at %s:%u replaces it\n",
             uc_short_path(later->file->path), later->line);
    }
  }
}

static void print_heading(const struct uc_policy *policy, const struct uc_place *place) {
  printf("Policy: %s",
         uc_policy_file(policy, 0) ? uc_short_path(uc_policy_file(policy, 0)) : "none");
  for (size_t i = 1; uc_policy_file(policy, i); i++)
    printf(", over %s", uc_short_path(uc_policy_file(policy, i)));
  fputs("\n\nSettings for ", stdout);
  if (place->name_count)
    printf("%s in ", place->names[0]);
  fputs(place->file, stdout);
  if (place->destination_count)
    printf(", inlined into %s", place->destination[0]);
  if (place->triple)
    printf(" on %s", place->triple);
  if (place->cpu)
    printf(" for %s", place->cpu);
  puts(":");
}

enum { SPELLINGS = 2 };

/* As written and without template arguments. Returns how many there are: none for NULL. */
static size_t spell(struct uc_arena *pool, const char *function, const char *names[SPELLINGS]) {
  if (!function)
    return 0;
  char *stripped = uc_arena_copy(pool, function);
  uc_strip_template_arguments(stripped);
  names[0] = function;
  names[1] = stripped;
  return SPELLINGS;
}

int uc_explain(const struct uc_request *request) {
  const char *file = request->operands[0], *function = request->operands[1];
  struct stat status;
  if (stat(file, &status) != 0)
    uc_fatal("%s: %s", file, strerror(errno));
  if (S_ISDIR(status.st_mode))
    uc_fatal("%s is a directory; name a source file", file);
  struct uc_policy *policy = uc_policy_load(file, uc_print_error, NULL);
  if (!policy)
    return 1;
  uc_print_warnings(policy);
  const char *names[SPELLINGS], *destination[SPELLINGS];
  struct uc_place place = {.file = file,
                           .names = names,
                           .name_count = spell(&policy->pool, function, names),
                           .triple = request->target,
                           .cpu = request->cpu,
                           .destination = destination,
                           .destination_count =
                               spell(&policy->pool, request->destination, destination)};
  print_heading(policy, &place);
  print_effective(policy, &place);

  unsigned unknown =
      1U << UC_SELECT_LINE | 1U << UC_SELECT_LOOP | (function ? 0 : 1U << UC_SELECT_FUNCTION) |
      (request->target ? 0 : 1U << UC_SELECT_TARGET) | (request->cpu ? 0 : 1U << UC_SELECT_CPU) |
      (request->destination ? 0 : 1U << UC_SELECT_INLINED_INTO);
  struct listing listing = {.policy = policy};
  uc_policy_visit(policy, &place, 0, note_general_rule, &listing);
  uc_policy_visit(policy, &place, unknown, print_particular_rule, &listing);
  uc_policy_free(policy);
  return 0;
}
