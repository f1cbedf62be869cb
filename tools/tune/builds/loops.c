/* Joins the decision records with the list of loops, and asks the user's policy about each. */
#include "tools/tune/builds/loops.h"
#include "common/hash.h"
#include "policy/paths.h"
#include "policy/rules.h"
#include "policy/tuning.h"
#include "tools/common/cli.h"
#include "tools/common/directory.h"
#include "tools/common/places.h"
#include "tools/records/fields.h"
#include "tools/records/selectors.h"
#include <libgen.h>
#include <string.h>

static const char *key_of(struct uc_arena *pool, const char *file, unsigned line,
                          const char *position) {
  char *text = uc_format(UC_LOOP_KEY_FORMAT, file, line, position);
  const char *key = uc_arena_copy(pool, text);
  free(text);
  return key;
}

static struct uc_known_loop *find(const struct uc_tuner *tuner, const char *key) {
  const json_t *number = json_object_get(tuner->loop_numbers, key);
  return number ? &tuner->loops.at[json_integer_value(number)] : NULL;
}

/* `context` has, by key, an array of the triple, an object whose keys are the names, and one whose
 * keys are the processors. */
static void take_listed(void *context, const struct uc_place *place) {
  json_t *listed = context;
  if (!place->position)
    return;
  struct uc_arena pool = {0};
  const char *key = key_of(&pool, uc_real_path(&pool, place->file), place->line, place->position);
  if (!json_object_get(listed, key))
    json_object_set_new_nocheck(listed, key, json_pack("[s{}{}]", place->triple));
  json_t *names = json_array_get(json_object_get(listed, key), 1);
  if (place->cpu && *place->cpu)
    json_object_set_new(json_array_get(json_object_get(listed, key), 2), place->cpu, json_true());
  for (size_t i = 0; i < place->name_count; i++)
    json_object_set_new(names, place->names[i], json_true());
  uc_arena_free(&pool);
}

/* A compile that the build ended early may have left half a line, which does no harm. */
static json_t *read_list(const char *path) {
  json_t *listed = json_object();
  FILE *list = fopen(path, "re");
  if (list) {
    uc_visit_places(list, take_listed, listed);
    fclose(list);
  }
  return listed;
}

/* One source's policy, as it stands and without the rules of an earlier --write. */
struct policies {
  struct uc_policy *whole, *own;
  const char *destination; /* For new rules; NULL if no file may apply. */
};

static struct uc_policy *load(const struct uc_job *job, const char *path, const char *trial) {
  if (job->names_cpu)
    setenv(UC_NAMED_CPU_VARIABLE, "1", 1);
  setenv(UC_TRIAL_VARIABLE, trial, 1);
  struct uc_policy *policy = uc_policy_load_file(path, uc_print_error, NULL);
  unsetenv(UC_TRIAL_VARIABLE);
  unsetenv(UC_NAMED_CPU_VARIABLE);
  if (!policy)
    exit(1);
  return policy;
}

/* `path` is that of the source's policy, if it has one. */
static const char *destination_of(struct uc_tuner *tuner, const struct uc_job *job,
                                  const char *path, const char *source) {
  struct uc_arena *pool = &tuner->pool;
  if (path)
    return uc_entry_path(pool, path);
  if (*job->policy)
    return NULL;
  bool is_below = strncmp(uc_relative_path(pool, tuner->directory, source), "../", 3) != 0;
  return uc_join_path(pool, is_below ? tuner->directory : dirname(uc_arena_copy(pool, source)),
                      UC_POLICY_NAME);
}

/* Comments and layout make no difference. */
static uint64_t hash_rules(const struct uc_policy *policy) {
  uint64_t hash = 0;
  for (size_t i = 0; i < policy->rule_count; i++) {
    const struct uc_rule *rule = policy->rules[i];
    for (unsigned j = 0; j < rule->choice_count; j++)
      hash = uc_hash_number(uc_hash_text(hash, rule->choices[j].text), rule->choices[j].line);
    for (unsigned j = 0; j < rule->assignment_count; j++)
      hash = uc_hash_number(uc_hash_number(hash, rule->assignments[j].key),
                            rule->assignments[j].value);
  }
  return hash;
}

static void consult(struct uc_known_loop *loop, const struct policies *policies) {
  struct uc_settings whole = {0}, own = {0}, overriding = {0};
  uc_policy_match(policies->whole, &loop->place, &whole, &overriding);
  uc_policy_match(policies->own, &loop->place, &own, &overriding);
  loop->has_heuristic = uc_value(&own, UC_HEURISTIC, true);
  for (int key = UC_POLLY; uc_is_nest_key(key); key++)
    loop->asks_for[key == UC_TILE ? UC_POLLY : key] |= uc_value(&own, key, 0) != 0;
  for (int key = 0; key < UC_KEY_COUNT; key++)
    if (uc_is_set(&whole, key) && whole.at[key].line != own.at[key].line)
      uc_set_in_config(&loop->earlier, (struct uc_edit){0, key, whole.at[key].value});
}

static struct uc_strings keys_of(json_t *object) {
  struct uc_strings keys = {0};
  const char *key;
  const json_t *unused;
  json_object_foreach(object, key, unused) { uc_push(&keys, key); }
  return keys;
}

static struct uc_place place_of(const struct uc_source_loop *source, const json_t *entry) {
  struct uc_strings names = keys_of(json_array_get(entry, 1));
  return (struct uc_place){.file = source->file,
                           .names = names.at,
                           .name_count = names.count,
                           .position = source->position,
                           .line = source->line,
                           .cpu = json_object_iter_key(json_object_iter(json_array_get(entry, 2))),
                           .triple = json_string_value(json_array_get(entry, 0))};
}

/* NULL for a loop that no rule can name. */
static struct uc_known_loop *find_or_add(struct uc_tuner *tuner, const json_t *listed,
                                         const struct uc_source_loop *source) {
  const char *key = key_of(&tuner->pool, source->file, source->line, source->position);
  const json_t *entry = json_object_get(listed, key);
  char *selectors = uc_selectors_for(source, tuner->directory);
  bool is_named = entry && selectors;
  free(selectors);
  if (is_named && !find(tuner, key)) {
    json_object_set_new_nocheck(tuner->loop_numbers, key,
                                json_integer((json_int_t)tuner->loops.count));
    UC_APPEND(tuner->loops, (struct uc_known_loop){.key = key,
                                                   .source = source,
                                                   .latest = source->verdict,
                                                   .place = place_of(source, entry),
                                                   .cpus = keys_of(json_array_get(entry, 2)),
                                                   .names = json_array_get(entry, 1),
                                                   .group = UC_NO_GROUP});
  }
  return find(tuner, key);
}

static void learn_source(struct uc_tuner *tuner, const struct uc_job *job, const char *source,
                         const struct uc_records *records, const json_t *listed,
                         const char *trial) {
  const char *path = uc_find_policy(&tuner->pool, source, job->policy);
  struct policies policies = {load(job, path, ""), load(job, path, trial),
                              destination_of(tuner, job, path, source)};
  if (policies.destination)
    uc_push_once(&tuner->policies, policies.destination);
  tuner->lacks_policy |= !policies.destination && records->loop_count;
  tuner->identity += hash_rules(policies.own);
  for (size_t i = 0; i < records->loop_count; i++) {
    /* A command's records do not say which of its sources included a header. */
    const char *file = records->loops[i]->file;
    bool is_foreign = strcmp(file, source) != 0 && uc_contains(&job->sources, file);
    struct uc_known_loop *loop = is_foreign ? NULL : find_or_add(tuner, listed, records->loops[i]);
    if (!loop)
      continue;
    if (!loop->units.count)
      consult(loop, &policies);
    uc_push(&loop->units, source);
    loop->names_cpu |= job->names_cpu && loop->cpus.count;
    if (policies.destination)
      uc_push_once(&loop->policies, policies.destination);
  }
  uc_policy_free(policies.whole);
  uc_policy_free(policies.own);
}

static int in_source_order(const void *left, const void *right) {
  const struct uc_source_loop *a = ((const struct uc_known_loop *)left)->source;
  const struct uc_source_loop *b = ((const struct uc_known_loop *)right)->source;
  int order = strcmp(a->file, b->file);
  order = order ? order : UC_ORDER(a->line, b->line);
  order = order ? order : strcmp(a->function, b->function);
  return order ? order : strverscmp(a->position, b->position);
}

static bool encloses(const struct uc_source_loop *outer, const struct uc_source_loop *inner) {
  size_t length = strlen(outer->position);
  return !strcmp(outer->file, inner->file) && !strcmp(outer->function, inner->function) &&
         !strncmp(outer->position, inner->position, length) && inner->position[length] == '.';
}

static void link_nests(struct uc_tuner *tuner) {
  struct uc_known_loop *loops = tuner->loops.at;
  for (size_t i = 0; i < tuner->loops.count; i++) {
    json_object_set_new_nocheck(tuner->loop_numbers, loops[i].key, json_integer((json_int_t)i));
    size_t outer = i ? i - 1 : 0;
    while (outer != i && !encloses(loops[outer].source, loops[i].source))
      outer = loops[outer].parent == outer ? i : loops[outer].parent;
    loops[i].parent = outer;
    loops[i].nest = outer == i ? i : loops[outer].nest;
  }
}

void uc_learn_loops(struct uc_tuner *tuner, const struct uc_jobs *jobs, const char *list,
                    const char *trial) {
  const json_t *listed = read_list(list);
  tuner->loop_numbers = json_object();
  UC_EACH(job, *jobs) {
    struct uc_records records = uc_records_of(job);
    for (size_t i = 0; i < job->sources.count; i++)
      learn_source(tuner, job, uc_arena_copy(&tuner->pool, job->sources.at[i]), &records, listed,
                   trial);
  }
  UC_SORT(tuner->loops, in_source_order);
  link_nests(tuner);
}

static bool is_edited(const struct uc_tuner *tuner, const struct uc_job *job) {
  for (size_t i = 0; i < job->sources.count; i++)
    if (uc_contains(&tuner->edited, job->sources.at[i]))
      return true;
  return false;
}

uc_group_set uc_read_verdicts(struct uc_tuner *tuner, const struct uc_jobs *jobs,
                              uc_group_set adopted) {
  uc_group_set unmet = 0;
  UC_EACH(job, *jobs) {
    if (!is_edited(tuner, job))
      continue;
    struct uc_records records = uc_records_of(job);
    for (size_t i = 0; i < records.loop_count; i++) {
      const struct uc_source_loop *source = records.loops[i];
      struct uc_known_loop *loop =
          find(tuner, key_of(&records.pool, source->file, source->line, source->position));
      if (!loop || loop->group == UC_NO_GROUP)
        continue;
      if (source->verdict->is_unmet && !loop->source->verdict->is_unmet)
        unmet |= uc_only((size_t)loop->group);
      if (adopted & uc_only((size_t)loop->group))
        loop->latest = uc_copy_verdict(&tuner->pool, source->verdict);
    }
    uc_free_records(&records);
  }
  return unmet;
}
