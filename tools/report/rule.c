/* The rule to copy for each loop: it changes the loop's outcome, and is written for the policy file
 * that the compiler would read, since `file` globs start at that file's directory. */
#include "common/support.h"
#include "policy/paths.h"
#include "policy/rules.h"
#include "policy/values.h"
#include "tools/common/directory.h"
#include "tools/records/selectors.h"
#include "tools/report/findings.h"
#include <stdlib.h>
#include <string.h>

static struct uc_text setting(enum uc_key key, uint64_t value) {
  return uc_text_of("%s = %s", uc_schema[key].name, uc_print_value(key, value, true).at);
}

/* The compiler's remedy if it gave one; else the opposite of what happened. */
static struct uc_text setting_for(const struct uc_verdict *verdict) {
  enum uc_key key;
  uint64_t value;
  if (uc_read_remedy(verdict, &key, &value))
    return setting(key, value);
  if (verdict->outcome == UC_OUTCOME_KEPT)
    return verdict->trips ? setting(UC_UNROLL, UC_UNROLL_FULL) : setting(UC_COUNT, 2);
  if (verdict->outcome == UC_OUTCOME_TRANSFORMED && !strcmp(verdict->by, "heuristic"))
    return setting(UC_HEURISTIC, false);
  return setting(UC_UNROLL, UC_UNROLL_OFF);
}

static bool lies_under(const char *path, const char *directory) {
  size_t length = strlen(directory);
  return length == 1 || (!strncmp(path, directory, length) && path[length] == '/');
}

/* Where a new policy would cover the whole build: the working directory if all the sources lie
 * under it, else the deepest directory that holds them. */
static const char *project_root(const struct uc_report *report, struct uc_arena *pool) {
  char *root = NULL;
  for (size_t i = 0; i < report->row_count; i++) {
    const struct uc_source_loop *loop = report->rows[i].loop;
    if (!*loop->file || (loop->is_system && loop->unit == loop->file))
      continue;
    root = root ? root : uc_arena_copy(pool, loop->unit);
    while (!lies_under(loop->unit, root))
      uc_go_up(root);
  }
  const char *here = uc_real_path(pool, ".");
  return !root || lies_under(root, here) ? here : root;
}

/* The policy is not parsed: a report is wanted even while that has an error. */
static const char *policy_for(const char *source, const char *root, struct uc_arena *pool) {
  const char *policy = uc_find_policy(pool, source, getenv("UCLANG_POLICY"));
  if (policy)
    return uc_entry_path(pool, policy);
  policy = uc_find_policy(pool, source, NULL);
  return policy ? policy : uc_join_path(pool, root, UC_POLICY_NAME);
}

static const char *rule_for(const struct uc_source_loop *loop, const struct uc_verdict *verdict,
                            const char *directory, struct uc_arena *pool) {
  char *selectors = uc_selectors_for(loop, directory);
  if (!selectors)
    return NULL;
  char *text = uc_format("{ %s %s;%s }", selectors, setting_for(verdict).at,
                         uc_has_pragma(verdict) ? " override_pragmas = true;" : "");
  const char *rule = uc_arena_copy(pool, text);
  free(text);
  free(selectors);
  return rule;
}

void uc_suggest_rules(struct uc_report *report, struct uc_arena *pool) {
  const char *root = project_root(report, pool), *unit = NULL, *policy = NULL;
  char *directory = NULL;
  for (size_t i = 0; i < report->row_count; i++) {
    struct uc_row *row = &report->rows[i];
    if (!directory || row->loop->unit != unit) {
      unit = row->loop->unit;
      policy = policy_for(unit, root, pool);
      uc_go_up(directory = uc_arena_copy(pool, policy));
      policy = uc_short_path(policy);
    }
    row->policy = policy;
    row->rule = rule_for(row->loop, row->loop->verdict, directory, pool);
    row->suggestion = uc_best_suggestion(row);
    if (row->suggestion && uc_read_remedy(row->suggestion, &(enum uc_key){0}, &(uint64_t){0}))
      row->suggested_rule = rule_for(row->loop, row->suggestion, directory, pool);
  }
}
