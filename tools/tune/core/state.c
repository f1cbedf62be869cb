/* One JSON file, replaced after each build. It names loops by their numbers, which hold for as long
 * as the identity does. */
#include "tools/tune/core/state.h"
#include "policy/paths.h"
#include "policy/values.h"
#include "tools/common/cli.h"
#include "tools/tune/core/files.h"
#include "tools/tune/core/groups.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define STATE_NAME "uclang-tune.json"
#define SCRATCH_NAME "uclang-tune.scratch"

/* Raise it with any change that an older reader would misread. */
enum { FORMAT = 1 };

/* After a kill, the lock is held until the guard has put the tree in order. */
enum { LOCK_ATTEMPTS = 40, MICROSECONDS_BETWEEN_ATTEMPTS = 50 * 1000 };

static const char *const timings[UC_TIMING_COUNT] = {"samples", "report", "whole"};
static const char *const results[UC_RESULT_COUNT] = {"better", "no better", "same code",
                                                     "too large", "dropped"};

static void lock(const char *directory) {
  int descriptor = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0)
    uc_fatal("cannot open %s: %s", directory, strerror(errno));
  for (int attempt = 1; flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
       attempt++) {
    if (attempt == LOCK_ATTEMPTS)
      uc_fatal("another uclang-tune is using %s", directory);
    usleep(MICROSECONDS_BETWEEN_ATTEMPTS);
  }
}

static json_t *read_state(const char *path) {
  if (access(path, F_OK) != 0)
    return NULL;
  json_error_t error;
  json_t *state = json_load_file(path, 0, &error);
  json_int_t format = json_integer_value(json_object_get(state, "format"));
  if (format > FORMAT)
    uc_fatal("%s has format %lld, from a newer uclang-tune; remove it, or name another --state",
             path, format);
  if (format == FORMAT)
    return state;
  uc_say("warning: %s is damaged (%s); starting afresh", path, state ? "no format" : error.text);
  json_decref(state);
  return NULL;
}

json_t *uc_open_state(struct uc_tuner *tuner) {
  const char *directory = tuner->options.state = uc_real_path(&tuner->pool, tuner->options.state);
  if (mkdir(directory, ACCESSPERMS) == 0)
    uc_replace_file(uc_join_path(&tuner->pool, directory, ".gitignore"), "*\n", strlen("*\n"));
  else if (errno != EEXIST)
    uc_fatal("cannot create %s: %s", directory, strerror(errno));
  lock(directory);
  json_t *state = read_state(uc_join_path(&tuner->pool, directory, STATE_NAME));
  tuner->scratch = uc_join_path(&tuner->pool, directory, SCRATCH_NAME);
  uc_empty_directory(tuner->scratch);
  return state;
}

/* JSON's numbers do not reach 64 bits. */
static struct uc_text hex(uint64_t hash) { return uc_text_of("%016" PRIx64, hash); }

static json_t *pack_edit(struct uc_edit edit) {
  return json_pack("[Iss]", (json_int_t)edit.loop, uc_schema[edit.key].name,
                   uc_print_value(edit.key, edit.value, false).at);
}

static json_t *pack_trial(const struct uc_trial *trial) {
  json_t *config = json_array();
  UC_EACH(edit, trial->config) { json_array_append_new(config, pack_edit(*edit)); }
  /* A cause quotes the build's output, which need not be UTF-8. */
  return json_pack("{so so ss sf sI ss so*}", "recipe", config, "novelty", pack_edit(trial->focus),
                   "result", results[trial->result], "speedup", trial->speedup, "growth",
                   (json_int_t)trial->growth, "fingerprint", hex(trial->fingerprint).at, "cause",
                   json_string(trial->cause));
}

static json_t *pack_group(const struct uc_tuner *tuner, size_t number) {
  const struct uc_group *group = &tuner->groups[number];
  json_t *loops = json_array(), *trials = json_array();
  for (size_t i = 0; i < tuner->loops.count; i++)
    if (tuner->loops.at[i].group == (int)number)
      json_array_append_new(loops, json_pack("[If]", (json_int_t)i, tuner->loops.at[i].share));
  UC_EACH(trial, group->trials) { json_array_append_new(trials, pack_trial(trial)); }
  bool is_accepted = tuner->confirmation.accepted & uc_only(number);
  return json_pack("{sf so so sf}", "share", group->share, "loops", loops, "trials", trials,
                   "confirmed", is_accepted ? tuner->confirmation.speedups[number] : 0);
}

void uc_save_state(const struct uc_tuner *tuner) {
  const struct uc_confirmation *confirmation = &tuner->confirmation;
  json_t *groups = json_array();
  for (size_t i = 0; i < tuner->group_count; i++)
    json_array_append_new(groups, pack_group(tuner, i));
  json_t *state = json_pack("{si ss ss sb so s{sb sf sf si ss}}", "format", FORMAT, "identity",
                            hex(tuner->identity).at, "timing", timings[tuner->timing], "exhausted",
                            tuner->is_exhausted, "groups", groups, "confirmation", "settled",
                            confirmation->is_settled, "speedup", confirmation->speedup, "growth",
                            confirmation->growth, "pairs", (int)confirmation->pairs, "code",
                            hex(confirmation->code_hash).at);
  char *text = uc_allocated(json_dumps(state, JSON_REAL_PRECISION(6)));
  char *path = uc_format("%s/" STATE_NAME, tuner->options.state);
  uc_replace_file(path, text, strlen(text));
  free(path);
  free(text);
  json_decref(state);
}

static int index_of(const char *word, const char *const *words, int count) {
  for (int i = 0; i < count; i++)
    if (!strcmp(words[i], word))
      return i;
  return -1;
}

static bool unpack_edit(const struct uc_tuner *tuner, json_t *packed, int group,
                        struct uc_edit *edit) {
  json_int_t loop;
  const char *key, *value;
  if (json_unpack(packed, "[Iss]", &loop, &key, &value) != 0 || (size_t)loop >= tuner->loops.count)
    return false;
  *edit = (struct uc_edit){.loop = (size_t)loop, .key = uc_find_key(key)};
  return tuner->loops.at[loop].group == group && edit->key != UC_KEY_COUNT &&
         uc_parse_value(edit->key, value, &edit->value);
}

static bool unpack_trial(struct uc_tuner *tuner, json_t *packed, int group) {
  struct uc_trial trial = {.cause = "it failed"};
  json_t *config, *focus;
  json_int_t growth;
  const char *result, *fingerprint;
  if (json_unpack(packed, "{so so ss sF sI ss s?s}", "recipe", &config, "novelty", &focus, "result",
                  &result, "speedup", &trial.speedup, "growth", &growth, "fingerprint",
                  &fingerprint, "cause", &trial.cause) != 0 ||
      !unpack_edit(tuner, focus, group, &trial.focus))
    return false;
  int number = index_of(result, results, UC_RESULT_COUNT);
  if (number < 0 || (number == UC_BETTER && trial.speedup <= 0))
    return false;
  trial.result = number;
  trial.growth = growth;
  trial.fingerprint = strtoull(fingerprint, NULL, 16);
  struct uc_edit edit;
  for (size_t i = 0; unpack_edit(tuner, json_array_get(config, i), group, &edit); i++)
    uc_set_in_config(&trial.config, edit);
  UC_APPEND(tuner->groups[group].trials, trial);
  return trial.config.count && trial.config.count == json_array_size(config);
}

static bool unpack_group(struct uc_tuner *tuner, json_t *packed, int group) {
  json_t *loops, *trials;
  double *confirmed = &tuner->confirmation.speedups[group];
  if (json_unpack(packed, "{sF so so sF}", "share", &tuner->groups[group].share, "loops", &loops,
                  "trials", &trials, "confirmed", confirmed) != 0 ||
      !json_array_size(loops))
    return false;
  for (size_t i = 0; i < json_array_size(loops); i++) {
    json_int_t loop;
    double share;
    if (json_unpack(json_array_get(loops, i), "[IF]", &loop, &share) != 0 ||
        (size_t)loop >= tuner->loops.count || tuner->loops.at[loop].group != UC_NO_GROUP ||
        share < 0)
      return false;
    tuner->loops.at[loop].group = group;
    tuner->loops.at[loop].share = share;
  }
  for (size_t i = 0; i < json_array_size(trials); i++)
    if (!unpack_trial(tuner, json_array_get(trials, i), group))
      return false;
  tuner->confirmation.accepted |= *confirmed ? uc_only((size_t)group) : 0;
  return !*confirmed || uc_best_trial(&tuner->groups[group]);
}

static bool unpack_state(struct uc_tuner *tuner, json_t *state) {
  struct uc_confirmation *confirmation = &tuner->confirmation;
  const char *timing, *code;
  json_t *groups;
  int is_exhausted, is_settled, pairs;
  if (json_unpack(state, "{ss sb so s{sb sF sF si ss}}", "timing", &timing, "exhausted",
                  &is_exhausted, "groups", &groups, "confirmation", "settled", &is_settled,
                  "speedup", &confirmation->speedup, "growth", &confirmation->growth, "pairs",
                  &pairs, "code", &code) != 0 ||
      json_array_size(groups) > UC_MOST_GROUPS || index_of(timing, timings, UC_TIMING_COUNT) < 0)
    return false;
  for (size_t i = 0; i < json_array_size(groups); i++)
    if (!unpack_group(tuner, json_array_get(groups, i), (int)i))
      return false;
  tuner->timing = index_of(timing, timings, UC_TIMING_COUNT);
  tuner->is_exhausted = is_exhausted;
  confirmation->is_settled = is_settled;
  confirmation->pairs = (unsigned)pairs;
  confirmation->code_hash = strtoull(code, NULL, 16);
  return true;
}

static void forget(struct uc_tuner *tuner) {
  memset(tuner->groups, 0, sizeof tuner->groups);
  tuner->confirmation = (struct uc_confirmation){0};
  UC_EACH(loop, tuner->loops) {
    loop->group = UC_NO_GROUP;
    loop->share = 0;
  }
}

bool uc_resume(struct uc_tuner *tuner, json_t *state) {
  /* With no group there was no trial, and a new profile costs nothing. */
  if (!json_array_size(json_object_get(state, "groups")))
    return false;
  const char *identity = json_string_value(json_object_get(state, "identity"));
  if (!identity || strcmp(identity, hex(tuner->identity).at) != 0) {
    uc_say("the sources, policy or commands have changed since the last run; starting afresh");
    return false;
  }
  if (!unpack_state(tuner, state)) {
    uc_say("warning: %s/" STATE_NAME " is damaged; starting afresh", tuner->options.state);
    forget(tuner);
    return false;
  }
  uc_form_groups(tuner);
  return true;
}
