/* One table ties each field that passes/remarks/remark.c writes to its member of a verdict. */
#include "tools/records/fields.h"
#include "policy/values.h"
#include <errno.h>
#include <fnmatch.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIELD(key, label, member, type) {key, label, offsetof(struct uc_verdict, member), type}

const struct uc_verdict_field uc_verdict_fields[] = {
    FIELD("String", "message", message, UC_FIELD_TEXT),
    FIELD("Function", "symbol", symbol, UC_FIELD_TEXT),
    FIELD("By", "by", by, UC_FIELD_TEXT),
    FIELD("Copies", "copies", copies, UC_FIELD_COUNT),
    FIELD("Trips", "trips", trips, UC_FIELD_COUNT),
    FIELD("MaxTrips", "max_trips", max_trips, UC_FIELD_COUNT),
    FIELD("Factor", "factor", factor, UC_FIELD_COUNT),
    FIELD("VectorStep", "vector_step", vector_step, UC_FIELD_COUNT),
    FIELD("Unmet", "unmet", is_unmet, UC_FIELD_FLAG),
    FIELD("Reason", "reason", reason, UC_FIELD_TEXT),
    FIELD("Limit", "limit", limit, UC_FIELD_TEXT),
    FIELD("SetAt", "set_at", set_at, UC_FIELD_TEXT),
    FIELD("Reached", "reached", reached, UC_FIELD_COUNT),
    FIELD("Allowed", "allowed", allowed, UC_FIELD_COUNT),
    FIELD("Remedy", "remedy", remedy, UC_FIELD_TEXT),
    FIELD("RemedySpeedup", "estimated_remedy_speedup", remedy_speedup, UC_FIELD_RATIO),
    FIELD("Override", "needs_override", needs_override, UC_FIELD_FLAG),
    FIELD("Request", "request", request, UC_FIELD_TEXT),
    FIELD("Size", "size_units", size, UC_FIELD_COUNT),
    FIELD("NewSize", "new_size_units", new_size, UC_FIELD_COUNT),
    FIELD("UnrolledSize", "unrolled_size_units", unrolled_size, UC_FIELD_COUNT),
    FIELD("SimplifiedSize", "simplified_size_units", simplified_size, UC_FIELD_COUNT),
    FIELD("SavingsPercent", "estimated_savings_percent", savings_percent, UC_FIELD_COUNT),
    FIELD("TableLoads", "table_loads", table_loads, UC_FIELD_COUNT),
    FIELD("Speedup", "estimated_speedup", speedup, UC_FIELD_RATIO),
    FIELD("GrowthBytes", "estimated_growth_bytes", growth_bytes, UC_FIELD_SIGNED),
    {0},
};

bool uc_trial_was_rejected(const struct uc_verdict *verdict) {
  return verdict->speedup > 0 &&
         (!strcmp(verdict->reason, "no-gain") || !strcmp(verdict->reason, "growth"));
}

bool uc_has_pragma(const struct uc_verdict *verdict) {
  /* An origin with a line that is no policy file's is a pragma's. */
  return verdict->needs_override || !strcmp(verdict->by, "pragma") ||
         !strcmp(verdict->reason, "pragma") ||
         fnmatch("!(*.cfg):+([0-9])", verdict->set_at, FNM_EXTMATCH) == 0;
}

bool uc_read_remedy(const struct uc_verdict *verdict, enum uc_key *key, uint64_t *value) {
  char name[64], word[64];
  return (sscanf(verdict->remedy, "%63[a-z_] = %63[a-z0-9]", name, word) == 2 ||
          sscanf(verdict->remedy, "%63[a-z_] = [%63[0-9, ]", name, word) == 2 ||
          sscanf(verdict->remedy, "%63[a-z_] = \"%63[a-z]", name, word) == 2) &&
         (*key = uc_find_key(name)) != UC_KEY_COUNT && uc_parse_value(*key, word, value);
}

static void *member_of(struct uc_verdict *verdict, const struct uc_verdict_field *field) {
  return (char *)verdict + field->offset;
}

struct uc_verdict uc_blank_verdict(void) {
  struct uc_verdict verdict = {.name = "", .units = 1};
  for (const struct uc_verdict_field *field = uc_verdict_fields; field->key; field++)
    if (field->type == UC_FIELD_TEXT)
      *(const char **)member_of(&verdict, field) = "";
  return verdict;
}

static bool parse(void *member, enum uc_field_type type, const char *value) {
  char *end = NULL;
  bool is_in_range = true;
  errno = 0;
  switch (type) {
  case UC_FIELD_TEXT:
    *(const char **)member = value;
    return true;
  case UC_FIELD_FLAG:
    return *(bool *)member = !strcmp(value, "true");
  case UC_FIELD_COUNT:
    *(uint64_t *)member = strtoull(value, &end, 10);
    is_in_range = !strchr(value, '-');
    break;
  case UC_FIELD_SIGNED:
    *(int64_t *)member = strtoll(value, &end, 10);
    break;
  case UC_FIELD_RATIO:
    *(double *)member = strtod(value, &end);
    is_in_range = isfinite(*(double *)member) && *(double *)member >= 0;
    break;
  }
  return is_in_range && !errno && end && end != value && !*end;
}

static void add_other_field(struct uc_arena *pool, struct uc_verdict *verdict, const char *key,
                            const char *value) {
  struct uc_other_field **link = &verdict->other_fields;
  while (*link)
    link = &(*link)->next;
  *link = uc_arena_take(pool, sizeof **link);
  **link = (struct uc_other_field){.key = key, .value = value};
}

bool uc_set_field(struct uc_arena *pool, struct uc_verdict *verdict, const char *key,
                  const char *value) {
  for (const struct uc_verdict_field *field = uc_verdict_fields; field->key; field++)
    if (!strcmp(field->key, key))
      return parse(member_of(verdict, field), field->type, value);
  add_other_field(pool, verdict, key, value);
  return true;
}

struct uc_verdict *uc_copy_verdict(struct uc_arena *pool, const struct uc_verdict *verdict) {
  struct uc_verdict *copy = uc_arena_take(pool, sizeof *copy);
  *copy = *verdict;
  copy->name = uc_arena_copy(pool, verdict->name);
  copy->next = NULL;
  copy->other_fields = NULL;
  for (const struct uc_other_field *other = verdict->other_fields; other; other = other->next)
    add_other_field(pool, copy, uc_arena_copy(pool, other->key), uc_arena_copy(pool, other->value));
  for (const struct uc_verdict_field *field = uc_verdict_fields; field->key; field++)
    if (field->type == UC_FIELD_TEXT) {
      const char **text = (const char **)member_of(copy, field);
      *text = **text ? uc_arena_copy(pool, *text) : "";
    }
  return copy;
}
