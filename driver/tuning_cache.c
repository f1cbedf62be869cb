/* A command has two entries: one for builds that leave its source alone, and one for the latest
 * trial that affects it. An entry is up to date while the effect, the source and its headers are
 * the same. A file that cannot be copied only means that clang runs. */
#include "driver/tuning_cache.h"
#include "common/hash.h"
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

/* A symlink in an entry, made last, whose target is the hash of its inputs. */
#define INPUTS "inputs"

/* The words of a command before its arguments. */
enum { LEADING_WORDS = 2 };

static FILE *open_in(const char *directory, const char *name) {
  char *path = uc_format("%s/%s", directory, name);
  FILE *in = fopen(path, "re");
  free(path);
  return in;
}

/* "" for none, and NULL if that cannot be told. */
static char *effect_on(const char *cache, const char *source) {
  char real_path[PATH_MAX], *path = NULL, *text = NULL;
  FILE *in = realpath(source, real_path) ? open_in(cache, UC_CACHE_EFFECTS) : NULL;
  if (!in)
    return NULL;
  size_t path_room, text_room;
  bool is_found = false;
  while (!is_found && getdelim(&path, &path_room, '\0', in) > 0 &&
         getdelim(&text, &text_room, '\0', in) > 0)
    is_found = !strcmp(path, real_path);
  char *effect = uc_format("%s", is_found ? text : "");
  fclose(in);
  free(path);
  free(text);
  return effect;
}

struct uc_cache_entry uc_find_cache_entry(const char *program, const struct uc_strings *command,
                                          const char *job) {
  const char *cache = getenv(UC_CACHE_VARIABLE);
  struct uc_cache_entry entry = {.job = job,
                                 .arguments = uc_read_job_arguments(
                                     command->at + LEADING_WORDS, command->count - LEADING_WORDS)};
  if (!cache || !entry.arguments.is_plain_compile || !strcmp(entry.arguments.output, "-") ||
      !(entry.effect = effect_on(cache, entry.arguments.sources.at[0])))
    return entry;
  uint64_t hash = uc_hash_text(*entry.effect != '\0', program);
  for (size_t i = 0; i < command->count; i++)
    hash = uc_hash_text(hash, command->at[i]);
  entry.directory = uc_format("%s/%016" PRIx64, cache, hash);
  return entry;
}

static uint64_t hash_file(uint64_t hash, const char *path) {
  FILE *in = fopen(path, "re");
  if (!in)
    return hash;
  char buffer[BUFSIZ];
  for (size_t size = sizeof buffer; size == sizeof buffer;) {
    size = fread(buffer, 1, sizeof buffer, in);
    hash = uc_hash(hash, buffer, size);
  }
  fclose(in);
  return hash;
}

static char *hash_inputs(const struct uc_cache_entry *entry) {
  uint64_t hash = hash_file(uc_hash_text(0, entry->effect), entry->arguments.sources.at[0]);
  FILE *headers = open_in(entry->directory, UC_JOB_HEADERS);
  char *line = NULL;
  for (size_t room; headers && getline(&line, &room, headers) > 0;) {
    line[strcspn(line, "\n")] = '\0';
    hash = hash_file(hash, line);
  }
  if (headers)
    fclose(headers);
  free(line);
  return uc_format("%016" PRIx64, hash);
}

static bool copy_file(const char *from, const char *to) {
  struct stat status;
  if (stat(from, &status) != 0 || !S_ISREG(status.st_mode))
    return false;
  /* As clang does, so that other links to the old file keep their contents. */
  if (lstat(to, &status) == 0 && S_ISREG(status.st_mode))
    unlink(to);
  int in = open(from, O_RDONLY | O_CLOEXEC);
  int out = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
  ssize_t count;
  while ((count = sendfile(out, in, NULL, INT_MAX)) > 0)
    continue;
  close(in);
  return close(out) == 0 && count == 0;
}

/* Copies one file between the entry and its place outside. */
static bool transfer(const struct uc_cache_entry *entry, const char *name, const char *outside,
                     bool stores) {
  char *inside = uc_format("%s/%s", entry->directory, name);
  bool is_done = !outside || (stores ? copy_file(outside, inside) : copy_file(inside, outside));
  free(inside);
  return is_done;
}

static bool transfer_all(const struct uc_cache_entry *entry, bool stores) {
  char *records = uc_format("%s/" UC_JOB_RECORDS, entry->job);
  char *headers = uc_format("%s/" UC_JOB_HEADERS, entry->job);
  bool is_done = transfer(entry, "object", entry->arguments.output, stores) &&
                 transfer(entry, "depfile", entry->arguments.depfile, stores) &&
                 transfer(entry, UC_JOB_RECORDS, records, stores) &&
                 transfer(entry, UC_JOB_HEADERS, headers, stores);
  free(records);
  free(headers);
  return is_done;
}

bool uc_restore_from_cache(const struct uc_cache_entry *entry) {
  if (!entry->directory)
    return false;
  char *link = uc_format("%s/" INPUTS, entry->directory), *inputs = hash_inputs(entry);
  char stored[NAME_MAX] = "";
  bool is_current = readlink(link, stored, sizeof stored - 1) > 0 && !strcmp(stored, inputs);
  free(link);
  free(inputs);
  return is_current && transfer_all(entry, false);
}

void uc_store_in_cache(const struct uc_cache_entry *entry) {
  if (!entry->directory)
    return;
  char *link = uc_format("%s/" INPUTS, entry->directory);
  mkdir(entry->directory, ACCESSPERMS);
  unlink(link);
  if (transfer_all(entry, true)) {
    char *inputs = hash_inputs(entry);
    if (symlink(inputs, link) != 0)
      unlink(link);
    free(inputs);
  }
  free(link);
}
