/* Reads the files that common/jobs.h describes. */
#include "tools/tune/builds/jobs.h"
#include "common/hash.h"
#include "common/jobs.h"
#include "policy/paths.h"
#include "tools/common/cli.h"
#include "tools/common/directory.h"
#include "tools/tune/core/files.h"
#include <dirent.h>
#include <errno.h>
#include <jansson.h>
#include <string.h>

static const char *resolve(struct uc_arena *pool, const struct uc_job *job, const char *path) {
  return uc_real_path(pool, *path == '/' ? path : uc_join_path(pool, job->directory, path));
}

static const char *next_word(const char *word) { return word + strlen(word) + 1; }

static void read_arguments(struct uc_arena *pool, struct uc_job *job, const char *word,
                           const char *end) {
  struct uc_strings words = {0};
  for (; word < end; word = next_word(word))
    uc_push(&words, word);
  struct uc_job_arguments arguments = uc_read_job_arguments(words.at, words.count);
  for (size_t i = 0; i < arguments.sources.count; i++) {
    const char *source = resolve(pool, job, arguments.sources.at[i]);
    if (uc_is_file(source))
      uc_push_once(&job->sources, source);
  }
  if (arguments.output && uc_is_file(resolve(pool, job, arguments.output)))
    job->output = resolve(pool, job, arguments.output);
  job->names_cpu = arguments.names_cpu;
  uc_free_job_arguments(&arguments);
  free((void *)words.at);
}

static void read_job(struct uc_jobs *jobs, const char *notes) {
  struct uc_arena *pool = &jobs->pool;
  struct uc_file file;
  /* A build may end a compile before it has written anything. */
  if (uc_load_file(uc_join_path(pool, notes, UC_JOB_COMMAND), SIZE_MAX, &file))
    return;
  const char *policy = next_word(file.bytes), *end = file.bytes + file.size;
  if (policy < end) {
    struct uc_job job = {.notes = notes, .directory = uc_real_path(pool, file.bytes)};
    /* The last part stays, as a policy that is a symlink applies where the link is. */
    job.policy = !*policy || *policy == '/' || !strcmp(policy, "none")
                     ? uc_arena_copy(pool, policy)
                     : uc_join_path(pool, job.directory, policy);
    read_arguments(pool, &job, next_word(policy), end);
    UC_APPEND(*jobs, job);
  }
  free(file.bytes);
}

static int by_first_source(const void *left, const void *right) {
  const struct uc_strings *a = &((const struct uc_job *)left)->sources;
  const struct uc_strings *b = &((const struct uc_job *)right)->sources;
  return strcmp(a->count ? a->at[0] : "", b->count ? b->at[0] : "");
}

struct uc_jobs uc_read_jobs(const char *directory) {
  struct uc_jobs jobs = {0};
  DIR *listing = opendir(directory);
  if (!listing)
    uc_fatal("cannot read %s: %s; if the build deletes it, name another place with --state",
             directory, strerror(errno));
  for (const struct dirent *entry; (entry = readdir(listing));)
    if (entry->d_name[0] != '.')
      read_job(&jobs, uc_join_path(&jobs.pool, directory, entry->d_name));
  closedir(listing);
  UC_SORT(jobs, by_first_source);
  return jobs;
}

void uc_free_jobs(struct uc_jobs *jobs) {
  UC_EACH(job, *jobs) { free((void *)job->sources.at); }
  free(jobs->at);
  uc_arena_free(&jobs->pool);
}

bool uc_was_compiled(const struct uc_jobs *jobs, const char *source) {
  UC_EACH(job, *jobs) {
    if (uc_contains(&job->sources, source))
      return true;
  }
  return false;
}

/* Hashes are summed, so that the order of a parallel build does not matter. */
static uint64_t hash_if_new(json_t *seen, const char *path) {
  if (json_object_get(seen, path) || !uc_is_file(path))
    return 0;
  json_object_set_new_nocheck(seen, path, json_true());
  return uc_hash_text(uc_hash_file(path), path);
}

uint64_t uc_hash_sources(struct uc_jobs *jobs) {
  json_t *seen = json_object();
  uint64_t sum = 0;
  UC_EACH(job, *jobs) {
    struct uc_arena pool = {0};
    struct uc_file headers;
    for (size_t i = 0; i < job->sources.count; i++)
      sum += hash_if_new(seen, job->sources.at[i]);
    if (job->sources.count &&
        !uc_load_file(uc_join_path(&pool, job->notes, UC_JOB_HEADERS), SIZE_MAX, &headers)) {
      for (char *rest = headers.bytes; rest;)
        sum += hash_if_new(seen, resolve(&pool, job, strsep(&rest, "\n")));
      free(headers.bytes);
    }
    uc_arena_free(&pool);
  }
  json_decref(seen);
  return sum;
}

/* A record may name its files from where the compiler ran. */
struct uc_records uc_records_of(const struct uc_job *job) {
  int home = job->sources.count ? uc_enter_directory(job->directory) : -1;
  if (home < 0)
    return (struct uc_records){0};
  struct uc_records records = uc_read_records(&job->notes, 1, uc_print_error, NULL);
  uc_leave_directory(home);
  return records;
}
