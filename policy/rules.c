/* The life of a policy: created, given files by the reader, put in order for matching, freed. */
#include "policy/rules.h"

struct uc_policy *uc_policy_new(void) {
  struct uc_arena pool = {0};
  struct uc_policy *policy = uc_arena_take(&pool, sizeof *policy);
  policy->pool = pool;
  return policy;
}

void uc_policy_finish(struct uc_policy *policy) {
  size_t defaults = 0;
  for (const struct uc_document *file = policy->files; file; file = file->outer) {
    defaults++;
    policy->rule_count += 1 + file->rule_count;
  }
  policy->rules = (const struct uc_rule **)uc_arena_take(&policy->pool, policy->rule_count *
                                                                            sizeof *policy->rules);
  size_t end = policy->rule_count;
  for (const struct uc_document *file = policy->files; file; file = file->outer) {
    policy->rules[--defaults] = &file->defaults;
    for (size_t i = file->rule_count; i--;)
      policy->rules[--end] = &file->rules[i];
  }
}

void uc_policy_free(struct uc_policy *policy) {
  if (!policy)
    return;
  uc_arena_free(&policy->subject_pool);
  struct uc_arena pool = policy->pool; /* It holds the policy itself. */
  uc_arena_free(&pool);
}

const char *uc_policy_file(const struct uc_policy *policy, size_t index) {
  const struct uc_document *file = policy->files;
  for (; file && index; index--)
    file = file->outer;
  return file ? file->path : NULL;
}

const char *uc_policy_warning(const struct uc_policy *policy, size_t index) {
  const struct uc_warning *warning = policy->warnings;
  for (; warning && index; index--)
    warning = warning->next;
  return warning ? warning->text : NULL;
}
