/* Narrows thousands of rules to the few that might match one place.
 *
 * A glob can only match a text that holds each of its literal runs. So every glob of one selector
 * of a rule is filed under one such run of four bytes, a clue, and a place looks up all the runs of
 * four bytes in its names and path. Of a glob's clues we take the one least used so far, which
 * keeps lists short even when all globs share a prefix. A line number is its own clue. */
#include "policy/index.h"
#include <string.h>

enum { CLUE_SIZE = sizeof(uint32_t) };

struct entry {
  uint32_t clue, rule;
  uint32_t next; /* Entries are numbered from 1; 0 ends a list. */
};

struct bucket {
  uint32_t first, length;
};

struct uc_index {
  struct bucket *buckets;
  unsigned bucket_bits;
  struct entry *entries;
  uint32_t entry_count;
  size_t words;
  uint64_t *clueless, *candidates;
};

static struct bucket *bucket_for(const struct uc_index *index, uint32_t clue) {
  const uint32_t golden_ratio = 2654435769U;
  return &index->buckets[(clue * golden_ratio) >> (32 - index->bucket_bits)];
}

static uint32_t clue_at(const char *text) {
  uint32_t clue;
  memcpy(&clue, text, sizeof clue);
  return clue;
}

static void mark(uint64_t *bits, size_t rule) {
  bits[rule / UC_RULES_PER_WORD] |= (uint64_t)1 << rule % UC_RULES_PER_WORD;
}

/* The least used clue of a choice, or 0 if it has none. Slashes break a run because a glob may
 * spell them differently from the path; nothing after a bracket is taken for literal. */
static uint32_t best_clue(const struct uc_index *index, const struct uc_choice *choice) {
  if (!choice->text)
    return choice->line;
  uint32_t best = 0, best_length = UINT32_MAX;
  size_t run = 0;
  for (const char *c = choice->text; *c && *c != '[' && best_length; c++) {
    run = *c == '*' || *c == '?' || *c == '\\' || *c == '/' ? 0 : run + 1;
    if (run < CLUE_SIZE)
      continue;
    uint32_t clue = clue_at(c + 1 - CLUE_SIZE), length = bucket_for(index, clue)->length;
    if (length < best_length) {
      best = clue;
      best_length = length;
    }
  }
  return best;
}

static bool can_match(const struct uc_choice *choice, enum uc_selector selector) {
  return choice->selector == selector && !(selector == UC_SELECT_FILE && choice->text[0] == '!');
}

/* How many entries the rule would share buckets with; SIZE_MAX if the selector gives no clues. */
static size_t crowding(const struct uc_index *index, const struct uc_rule *rule,
                       enum uc_selector selector) {
  size_t total = 0, choices = 0;
  for (unsigned i = 0; i < rule->choice_count; i++) {
    if (!can_match(&rule->choices[i], selector))
      continue;
    uint32_t clue = best_clue(index, &rule->choices[i]);
    if (!clue)
      return SIZE_MAX;
    total += bucket_for(index, clue)->length;
    choices++;
  }
  return choices ? total : SIZE_MAX;
}

static void add_rule(struct uc_index *index, const struct uc_rule *rule, uint32_t number) {
  static const enum uc_selector telling[] = {UC_SELECT_LINE, UC_SELECT_FUNCTION, UC_SELECT_FILE};
  enum uc_selector best = UC_SELECTOR_COUNT;
  size_t least = SIZE_MAX;
  for (size_t i = 0; i < sizeof telling / sizeof *telling && least; i++) {
    size_t crowd = crowding(index, rule, telling[i]);
    if (crowd < least) {
      best = telling[i];
      least = crowd;
    }
  }
  if (best == UC_SELECTOR_COUNT)
    mark(index->clueless, number);
  for (unsigned i = 0; i < rule->choice_count; i++) {
    if (!can_match(&rule->choices[i], best))
      continue;
    uint32_t clue = best_clue(index, &rule->choices[i]);
    struct bucket *bucket = bucket_for(index, clue);
    index->entries[++index->entry_count] = (struct entry){clue, number, bucket->first};
    *bucket = (struct bucket){index->entry_count, bucket->length + 1};
  }
}

struct uc_index *uc_index_build(struct uc_arena *pool, const struct uc_rule *const *rules,
                                size_t rule_count) {
  size_t choices = 0;
  for (size_t i = 0; i < rule_count; i++)
    choices += rules[i]->choice_count;
  struct uc_index *index = uc_arena_take(pool, sizeof *index);
  index->bucket_bits = 1;
  while ((size_t)1 << index->bucket_bits < choices)
    index->bucket_bits++;
  index->buckets = uc_arena_take(pool, sizeof *index->buckets << index->bucket_bits);
  index->entries = uc_arena_take(pool, (choices + 1) * sizeof *index->entries);
  index->words = uc_words_for(rule_count);
  index->clueless = uc_arena_take(pool, index->words * sizeof(uint64_t));
  index->candidates = uc_arena_take(pool, index->words * sizeof(uint64_t));
  for (uint32_t i = 0; i < rule_count; i++)
    add_rule(index, rules[i], i);
  return index;
}

static void look_up(struct uc_index *index, uint32_t clue) {
  for (uint32_t i = bucket_for(index, clue)->first; i; i = index->entries[i].next)
    if (index->entries[i].clue == clue)
      mark(index->candidates, index->entries[i].rule);
}

static void look_up_text(struct uc_index *index, const char *text) {
  for (size_t i = 0, length = strlen(text); i + CLUE_SIZE <= length; i++)
    look_up(index, clue_at(text + i));
}

const uint64_t *uc_index_candidates(struct uc_index *index, const struct uc_place *place) {
  memcpy(index->candidates, index->clueless, index->words * sizeof(uint64_t));
  look_up(index, place->line);
  if (place->file)
    look_up_text(index, place->file);
  for (size_t i = 0; i < place->name_count; i++)
    look_up_text(index, place->names[i]);
  return index->candidates;
}
