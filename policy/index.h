/* Narrows thousands of rules to the few that might match one place. */
#ifndef UCLANG_POLICY_INDEX_H
#define UCLANG_POLICY_INDEX_H

#include "policy/rules.h"

enum { UC_RULES_PER_WORD = 64 };

static inline size_t uc_words_for(size_t rule_count) { return rule_count / UC_RULES_PER_WORD + 1; }

struct uc_index *uc_index_build(struct uc_arena *pool, const struct uc_rule *const *rules,
                                size_t rule_count);

/* A bit for each rule, set for at least those that match. The place has a real path and compact
 * names. The bits last until the next call. */
const uint64_t *uc_index_candidates(struct uc_index *index, const struct uc_place *place);

#endif
