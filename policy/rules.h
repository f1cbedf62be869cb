/* A policy once it is read: its files and rules. For the library itself and the tools that report
 * on policies; the plugins need only policy/policy.h. */
#ifndef UCLANG_POLICY_RULES_H
#define UCLANG_POLICY_RULES_H

#include "policy/arena.h"
#include "policy/policy.h"

#define UC_POLICY_NAME "uclang.cfg"

/* Cheapest to test first. */
enum uc_selector {
  UC_SELECT_LINE,
  UC_SELECT_LOOP,
  UC_SELECT_CPU,
  UC_SELECT_TARGET,
  UC_SELECT_INLINED_INTO,
  UC_SELECT_FUNCTION,
  UC_SELECT_FILE,
  UC_SELECTOR_COUNT
};

/* By uc_selector, and NULL-terminated. */
extern const char *const uc_selector_names[UC_SELECTOR_COUNT + 1];

/* One of the values that a selector lists. */
struct uc_choice {
  const char *text; /* NULL for a line. */
  unsigned line;
  enum uc_selector selector;
};

struct uc_assignment {
  uint64_t value;
  enum uc_key key;
  unsigned line;
};

/* A rule, or `defaults`, which is a rule without selectors. */
struct uc_rule {
  struct uc_document *file;
  enum uc_layer layer;
  unsigned line;
  unsigned choice_count, assignment_count;
  struct uc_choice *choices; /* Ordered by selector, then as written. */
  struct uc_assignment *assignments;
};

struct uc_document {
  const char *path;      /* For messages. */
  const char *directory; /* Real. `file` globs start here. */
  const char *text;
  bool inherits;
  struct uc_rule defaults;
  struct uc_rule *rules;
  size_t rule_count;
  struct uc_document *outer; /* The file that it inherits. */
  const char *subject_path;  /* From `directory` to the file that was last matched. */
};

/* A file that was opened where the policy was serialized, and its real path there. */
struct uc_source_file {
  const char *name, *path;
};

struct uc_warning {
  const char *text;
  struct uc_warning *next;
};

struct uc_policy {
  struct uc_arena pool;
  struct uc_warning *warnings;
  struct uc_document *files; /* The nearest. */
  /* Weakest first: every `defaults`, then all rules, each from the outermost file inwards. */
  const struct uc_rule **rules;
  size_t rule_count;
  /* The file that was last matched. Loops come file by file, and resolving a path is slow. */
  struct uc_arena subject_pool;
  const char *subject_file, *subject_real_path;
  struct uc_source_file *source_files; /* By name. NULL unless the policy was deserialized. */
  size_t source_file_count;
};

/* Stands in for uc_real_path where a policy was deserialized. */
const char *uc_serialized_path(const struct uc_policy *policy, const char *name);

/* Building a policy without the file system: uc_policy_new, uc_policy_parse for each file from the
 * nearest outwards, then uc_policy_finish. */
struct uc_policy *uc_policy_new(void);

/* Adds the file whose `size` bytes are `text`. Returns NULL after reporting at least one error. */
const struct uc_document *uc_policy_parse(struct uc_policy *policy, const char *path,
                                          const char *directory, const char *text, size_t size,
                                          uc_error_handler *report, void *context);
void uc_policy_finish(struct uc_policy *policy);

/* The first file that uc_policy_load reads where UCLANG_POLICY is `named`; NULL if none. */
const char *uc_find_policy(struct uc_arena *pool, const char *source, const char *named);

/* As uc_policy_load, from the file at `path` whatever UCLANG_POLICY says; NULL is none. */
struct uc_policy *uc_policy_load_file(const char *path, uc_error_handler *report, void *context);

/* What the rule sets, with where it says so. */
struct uc_settings uc_rule_settings(const struct uc_rule *rule);

/* Sets of selectors have bit `1 << selector` for each. */
enum { UC_ALL_SELECTORS = (1 << UC_SELECTOR_COUNT) - 1 };

/* Receives the index of a rule in uc_policy.rules, and the set of its selectors that fail. */
typedef void uc_rule_visitor(void *context, size_t rule, unsigned failing);

/* Visits, weakest first, each rule that matches the place in all but the selectors `excused`. */
void uc_policy_visit(struct uc_policy *policy, const struct uc_place *place, unsigned excused,
                     uc_rule_visitor *visit, void *context);

#endif
