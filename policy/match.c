/* Decides which rules of a policy apply to a place, and combines their settings. */
#include "policy/glob.h"
#include "policy/paths.h"
#include "policy/rules.h"
#include <string.h>

_Static_assert(UC_KEY_COUNT <= 64, "sets of keys are 64-bit masks");

static void resolve_file(struct uc_policy *policy, const char *path) {
  if (policy->subject_file && !strcmp(policy->subject_file, path))
    return;
  struct uc_arena *pool = &policy->subject_pool;
  uc_arena_free(pool);
  policy->subject_file = uc_arena_copy(pool, path);
  policy->subject_real_path =
      policy->source_files ? uc_serialized_path(policy, path) : uc_real_path(pool, path);
  for (struct uc_document *file = policy->files; file; file = file->outer)
    file->subject_path = uc_relative_path(pool, file->directory, policy->subject_real_path);
}

static const char *const *compact_names(struct uc_arena *pool, const char *const *names,
                                        size_t count) {
  char **compact = (char **)uc_arena_take(pool, count * sizeof *compact);
  for (size_t i = 0; i < count; i++) {
    compact[i] = uc_arena_copy(pool, names[i]);
    uc_compact_name(compact[i]);
  }
  return (const char *const *)compact;
}

/* The place in the form that selectors are compared with. */
static struct uc_place subject_for(struct uc_policy *policy, const struct uc_place *place,
                                   struct uc_arena *pool) {
  struct uc_place subject = *place;
  subject.file = NULL;
  if (place->file && *place->file) {
    resolve_file(policy, place->file);
    subject.file = policy->subject_real_path;
  }
  subject.names = compact_names(pool, place->names, place->name_count);
  subject.destination = compact_names(pool, place->destination, place->destination_count);
  return subject;
}

static bool any_name_matches(const char *glob, const char *const *names, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (uc_name_matches(glob, names[i]))
      return true;
  return false;
}

bool uc_policy_names_destination(const struct uc_policy *policy, const char *const *names,
                                 size_t name_count) {
  struct uc_arena pool = {0};
  const char *const *compact = compact_names(&pool, names, name_count);
  bool is_named = false;
  for (size_t i = 0; i < policy->rule_count; i++)
    for (unsigned j = 0; j < policy->rules[i]->choice_count && !is_named; j++) {
      const struct uc_choice *choice = &policy->rules[i]->choices[j];
      is_named = choice->selector == UC_SELECT_INLINED_INTO &&
                 any_name_matches(choice->text, compact, name_count);
    }
  uc_arena_free(&pool);
  return is_named;
}

/* Whether a selector matches, given whether it did before this choice. As in .gitignore, the last
 * `file` glob that matches decides. */
static bool matches_after(bool matched, const struct uc_choice *choice, const struct uc_rule *rule,
                          const struct uc_place *subject) {
  const char *text = choice->text;
  switch (choice->selector) {
  case UC_SELECT_LINE:
    return matched || choice->line == subject->line;
  case UC_SELECT_LOOP:
    return matched || (subject->position && !strcmp(text, subject->position));
  case UC_SELECT_CPU:
    return matched || (subject->cpu && uc_name_matches(text, subject->cpu));
  case UC_SELECT_TARGET:
    return matched || (subject->triple && uc_target_matches(text, subject->triple));
  case UC_SELECT_INLINED_INTO:
    return matched || any_name_matches(text, subject->destination, subject->destination_count);
  case UC_SELECT_FUNCTION:
    return matched || any_name_matches(text, subject->names, subject->name_count);
  default:
    if (text[0] == '!')
      return matched && !uc_path_matches(text + 1, rule->file->subject_path);
    return matched || (subject->file && uc_path_matches(text, rule->file->subject_path));
  }
}

/* The selectors of the rule that fail, up to the first that is not excused. */
static unsigned failing_selectors(const struct uc_rule *rule, const struct uc_place *subject,
                                  unsigned excused) {
  unsigned failing = 0;
  for (unsigned i = 0; i < rule->choice_count && !(failing & ~excused);) {
    enum uc_selector selector = rule->choices[i].selector;
    bool matched = false;
    for (; i < rule->choice_count && rule->choices[i].selector == selector; i++)
      matched = matches_after(matched, &rule->choices[i], rule, subject);
    if (!matched)
      failing |= 1U << selector;
  }
  return failing;
}

void uc_policy_visit(struct uc_policy *policy, const struct uc_place *place, unsigned excused,
                     uc_rule_visitor *visit, void *context) {
  struct uc_arena pool = {0};
  struct uc_place subject = subject_for(policy, place, &pool);
  for (size_t i = 0; i < policy->rule_count; i++) {
    unsigned failing = failing_selectors(policy->rules[i], &subject, excused);
    if (!(failing & ~excused))
      visit(context, i, failing);
  }
  uc_arena_free(&pool);
}

struct uc_settings uc_rule_settings(const struct uc_rule *rule) {
  struct uc_settings settings = {0};
  for (unsigned i = 0; i < rule->assignment_count; i++) {
    const struct uc_assignment *assignment = &rule->assignments[i];
    settings.at[assignment->key] = (struct uc_setting){.layer = rule->layer,
                                                       .value = assignment->value,
                                                       .file = rule->file->path,
                                                       .line = assignment->line};
  }
  return settings;
}

/* The keys on which the rule replaces what earlier ones say. */
static uint64_t keys_decided_by(const struct uc_rule *rule) {
  const uint64_t factor = (uint64_t)1 << UC_UNROLL | (uint64_t)1 << UC_COUNT;
  uint64_t keys = 0;
  for (unsigned i = 0; i < rule->assignment_count; i++)
    keys |= (uint64_t)1 << rule->assignments[i].key;
  return keys & factor ? keys | factor : keys;
}

/* A matching rule, and the keys on which it has the last word. */
struct winner {
  const struct uc_rule *rule;
  uint64_t keys;
};

/* Finds the winners, strongest first, so that a rule with nothing left to say is never tested. */
static size_t find_winners(struct uc_policy *policy, const struct uc_place *subject,
                           struct winner winners[UC_KEY_COUNT]) {
  uint64_t decided = 0;
  size_t count = 0;
  for (size_t i = policy->rule_count; i--;) {
    const struct uc_rule *rule = policy->rules[i];
    uint64_t keys = keys_decided_by(rule) & ~decided;
    if (keys && !failing_selectors(rule, subject, 0)) {
      winners[count++] = (struct winner){rule, keys};
      decided |= keys;
    }
  }
  return count;
}

void uc_policy_match(struct uc_policy *policy, const struct uc_place *place,
                     struct uc_settings *settings, struct uc_settings *overriding) {
  if (!policy->rule_count)
    return;
  struct uc_arena pool = {0};
  struct uc_place subject = subject_for(policy, place, &pool);
  struct winner winners[UC_KEY_COUNT];
  for (size_t i = find_winners(policy, &subject, winners); i--;) {
    struct uc_settings own = uc_rule_settings(winners[i].rule);
    bool overrides = uc_value(&own, UC_OVERRIDE_PRAGMAS, false);
    for (int key = 0; key < UC_KEY_COUNT; key++)
      if (!(winners[i].keys >> key & 1))
        own.at[key] = (struct uc_setting){0};
    uc_overlay(settings, &own);
    if (overrides)
      uc_overlay(overriding, &own);
  }
  uc_arena_free(&pool);
}
