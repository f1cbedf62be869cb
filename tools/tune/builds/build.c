/* A trial reaches the compiler through the environment alone. */
#include "tools/tune/builds/build.h"
#include "common/hash.h"
#include "common/jobs.h"
#include "policy/paths.h"
#include "policy/tuning.h"
#include "policy/values.h"
#include "tools/common/cli.h"
#include "tools/profile/command.h"
#include "tools/tune/builds/loops.h"
#include "tools/tune/builds/products.h"
#include "tools/tune/core/files.h"
#include "tools/tune/core/rules.h"
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define CACHE "cache"
#define TRIAL "trial.cfg"
#define LIST "loops.json"
#define LOG "build.log"
#define REBUILD_ADVICE                                                                             \
  "--build must compile the sources with uclang each time, as 'make -B CC=uclang' does"

/* A trial's build has hung after this many times the baseline's, plus this share of the budget. */
enum { TIMEOUT_FACTOR = 5 };
static const double timeout_share = 0.08;

static FILE *create(const char *path) {
  FILE *out = fopen(path, "we");
  if (!out)
    uc_fatal("cannot create %s: %s", path, strerror(errno));
  return out;
}

/* `effects` has, by source, a hash of all that the trial asks of it. */
static void affect_sources(struct uc_tuner *tuner, json_t *effects, size_t loop,
                           const char *request) {
  const struct uc_strings *units = &tuner->loops.at[loop].units;
  for (size_t i = 0; i < units->count; i++) {
    uint64_t hash = (uint64_t)json_integer_value(json_object_get(effects, units->at[i]));
    json_object_set_new_nocheck(effects, units->at[i],
                                json_integer((json_int_t)uc_hash_text(hash, request)));
    uc_push_once(&tuner->edited, units->at[i]);
  }
}

static void write_effects(struct uc_tuner *tuner, json_t *effects) {
  const char *path = uc_scratch_path(tuner, CACHE "/" UC_CACHE_EFFECTS), *source;
  FILE *out = create(path);
  const json_t *hash;
  json_object_foreach(effects, source, hash) {
    fprintf(out, "%s%c%lld%c", source, '\0', json_integer_value(hash), '\0');
  }
  uc_finish_output(out, path);
  json_decref(effects);
}

/* Returns the time of the file, by the clock that stamps the products. */
static struct timespec write_trial(struct uc_tuner *tuner, const struct uc_config *config,
                                   bool counts_trips) {
  const char *path = uc_scratch_path(tuner, TRIAL);
  json_t *effects = json_object();
  FILE *out = create(path);
  fputs("rules = (\n", out);
  for (size_t next = 0; next < config->count;) {
    size_t loop = config->at[next].loop;
    char *rule = uc_next_rule(tuner, config, &next, tuner->scratch);
    fprintf(out, "  %s%s\n", rule, next < config->count ? "," : "");
    affect_sources(tuner, effects, loop, rule);
    free(rule);
  }
  fputs(");\n", out);
  uc_finish_output(out, path);
  for (size_t i = 0; counts_trips && i < tuner->loops.count; i++)
    if (tuner->loops.at[i].histogram)
      affect_sources(tuner, effects, i, tuner->loops.at[i].histogram);
  write_effects(tuner, effects);
  struct stat status;
  if (stat(path, &status) != 0)
    uc_fatal("cannot write %s: %s", path, strerror(errno));
  return status.st_ctim;
}

static struct uc_ending run_build(struct uc_tuner *tuner, const char *const *environment,
                                  double timeout, double deadline) {
  tuner->builds++;
  return uc_execute(&(struct uc_command){.line = tuner->options.build,
                                         .environment = environment,
                                         .output = uc_scratch_path(tuner, LOG),
                                         .timeout = timeout,
                                         .deadline = deadline});
}

/* ccache knows nothing of the trial: it would return stale objects, and keep ours for later. */
static struct uc_ending run_trial_build(struct uc_tuner *tuner, double timeout, bool counts_trips) {
  uc_empty_directory(uc_scratch_path(tuner, UC_JOBS_NAME));
  char *trial = uc_format(UC_TRIAL_VARIABLE "=%s/" TRIAL, tuner->scratch);
  char *jobs = uc_format(UC_JOBS_VARIABLE "=%s/" UC_JOBS_NAME, tuner->scratch);
  char *cache = uc_format(UC_CACHE_VARIABLE "=%s/" CACHE, tuner->scratch);
  char *histograms =
      counts_trips ? uc_format(UC_HISTOGRAMS_VARIABLE "=%s/" UC_HISTOGRAMS_NAME, tuner->scratch)
                   : NULL;
  char *list = tuner->baseline ? NULL : uc_format("UCLANG_LIST_LOOPS=%s/" LIST, tuner->scratch);
  const char *environment[] = {"CCACHE_DISABLE=1",       trial, jobs, cache,
                               list ? list : histograms, NULL};
  struct uc_ending ending = run_build(tuner, environment, timeout, tuner->deadline);
  free(trial);
  free(jobs);
  free(cache);
  free(histograms);
  free(list);
  return ending;
}

static void require_success(struct uc_tuner *tuner, struct uc_ending ending, const char *which) {
  if (!ending.status)
    return;
  uc_show_log(uc_scratch_path(tuner, LOG));
  uc_fatal("the %s failed with status %d: %s", which, ending.status, tuner->options.build);
}

static bool compiles_anything(const struct uc_jobs *jobs) {
  return jobs->count && jobs->at[jobs->count - 1].sources.count;
}

void uc_build_baseline(struct uc_tuner *tuner) {
  uc_progress(tuner, "build 1: the baseline");
  uc_empty_directory(uc_scratch_path(tuner, CACHE));
  struct timespec start = write_trial(tuner, &(struct uc_config){0}, false);
  struct uc_ending ending = run_trial_build(tuner, INFINITY, false);
  if (ending.end != UC_EXITED)
    uc_fatal("the budget ran out during the first build; raise --budget");
  struct uc_jobs jobs = uc_read_jobs(uc_scratch_path(tuner, UC_JOBS_NAME));
  require_success(tuner, ending, "build");
  if (!compiles_anything(&jobs))
    uc_fatal("the build %s: " REBUILD_ADVICE,
             jobs.count ? "ran uclang, but compiled no source with it"
                        : "never ran uclang, or found nothing to recompile");
  tuner->build_seconds = tuner->trial_build_seconds = tuner->slowest_build_seconds = ending.seconds;
  uc_find_products(tuner, &jobs, start);
  tuner->baseline = uc_capture_variant(tuner);
  tuner->identity = uc_hash_number(uc_hash_sources(&jobs), tuner->baseline->code_hash);
  uc_learn_loops(tuner, &jobs, uc_scratch_path(tuner, LIST), uc_scratch_path(tuner, TRIAL));
  uc_free_jobs(&jobs);
}

bool uc_can_build(const struct uc_tuner *tuner, unsigned runs) {
  return tuner->builds < tuner->most_builds &&
         uc_now() + tuner->trial_build_seconds + runs * tuner->run_seconds < tuner->deadline;
}

/* A source that an earlier trial touched must be compiled again too, to undo that. */
static void require_recompiling(struct uc_tuner *tuner) {
  struct uc_jobs jobs = uc_read_jobs(uc_scratch_path(tuner, UC_JOBS_NAME));
  for (size_t i = 0; i < tuner->edited.count; i++)
    if (!uc_was_compiled(&jobs, tuner->edited.at[i]))
      uc_fatal("the build did not recompile %s: " REBUILD_ADVICE,
               uc_relative_path(&tuner->pool, tuner->directory, tuner->edited.at[i]));
  if (!compiles_anything(&jobs))
    uc_fatal("the second build recompiled nothing: " REBUILD_ADVICE);
  uc_free_jobs(&jobs);
}

static struct uc_text cause_of_failure(struct uc_tuner *tuner, struct uc_ending ending) {
  if (ending.end == UC_HUNG)
    return uc_text_of("the build hung (stopped after %.0f s)", ending.seconds);
  struct uc_file log = uc_read_file(uc_scratch_path(tuner, LOG));
  const char *error = strstr(log.bytes, "error: ");
  struct uc_text cause =
      error ? uc_text_of("the build failed with %.*s", (int)strcspn(error, "\n"), error)
            : uc_text_of("the build failed with status %d", ending.status);
  free(log.bytes);
  return cause;
}

static struct uc_variant *build(struct uc_tuner *tuner, const struct uc_config *config,
                                bool counts_trips, const char **failure) {
  write_trial(tuner, config, counts_trips);
  memset(tuner->in_tree, 0, tuner->products.count * sizeof *tuner->in_tree);
  struct uc_ending ending = run_trial_build(
      tuner, TIMEOUT_FACTOR * tuner->build_seconds + timeout_share * tuner->options.budget,
      counts_trips);
  *failure = NULL;
  if (ending.end == UC_CUT_SHORT)
    return NULL;
  if (ending.end == UC_HUNG || ending.status) {
    *failure = uc_arena_copy(&tuner->pool, cause_of_failure(tuner, ending).at);
    return NULL;
  }
  require_recompiling(tuner);
  tuner->trial_build_seconds = (tuner->trial_build_seconds + ending.seconds) / 2;
  tuner->slowest_build_seconds = fmax(tuner->slowest_build_seconds, ending.seconds);
  return uc_capture_variant(tuner);
}

struct uc_variant *uc_build(struct uc_tuner *tuner, const struct uc_config *config,
                            const char **failure) {
  return build(tuner, config, false, failure);
}

struct uc_variant *uc_build_instrumented(struct uc_tuner *tuner, const char **failure) {
  return build(tuner, &(struct uc_config){0}, true, failure);
}

struct uc_variant *uc_build_best(struct uc_tuner *tuner, uc_group_set groups,
                                 const char **failure) {
  struct uc_config config = uc_best_configs(tuner, groups);
  struct uc_variant *variant = uc_build(tuner, &config, failure);
  free(config.at);
  return variant;
}

static uc_group_set read_verdicts(struct uc_tuner *tuner, uc_group_set adopted) {
  struct uc_jobs jobs = uc_read_jobs(uc_scratch_path(tuner, UC_JOBS_NAME));
  uc_group_set unmet = uc_read_verdicts(tuner, &jobs, adopted);
  uc_free_jobs(&jobs);
  return unmet;
}

void uc_adopt_verdicts(struct uc_tuner *tuner, uc_group_set groups) {
  read_verdicts(tuner, groups);
}

uc_group_set uc_unmet_groups(struct uc_tuner *tuner) { return read_verdicts(tuner, 0); }

/* ccache may hold objects from before the policy changed, which this replaces. */
uint64_t uc_build_finally(struct uc_tuner *tuner) {
  uc_progress(tuner, "build %u: the policy as it stands", tuner->builds + 1);
  uc_restore_tree(tuner);
  const char *environment[] = {"CCACHE_RECACHE=1", NULL};
  require_success(tuner, run_build(tuner, environment, INFINITY, INFINITY), "last build");
  uc_dismiss_guard();
  struct uc_variant *variant = uc_capture_variant(tuner);
  uint64_t hash = variant->code_hash;
  uc_release_variant(tuner, variant);
  return hash;
}
