/* Notes a compile for uclang-tune, and collects its decision records. */
#include "driver/tuning.h"
#include "common/jobs.h"
#include "common/response.h"
#include "driver/tuning_cache.h"
#include "policy/tuning.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KILLED_BY_SIGNAL = 128 };

static FILE *create(const char *directory, const char *name) {
  char *path = uc_format("%s/%s", directory, name);
  FILE *out = fopen(path, "we");
  if (!out)
    uc_fatal("cannot create %s: %s", path, strerror(errno));
  free(path);
  return out;
}

static void finish(FILE *out, const char *directory) {
  if (ferror(out) || fclose(out) != 0)
    uc_fatal("cannot write in %s: %s", directory, strerror(errno));
}

static struct uc_strings write_command(const char *directory, const struct uc_strings *arguments) {
  struct uc_strings words = {0};
  const char *policy = getenv("UCLANG_POLICY");
  uc_push(&words, uc_allocated(get_current_dir_name()));
  uc_push(&words, policy ? policy : "");
  for (size_t i = 0; i < arguments->count; i++)
    uc_expand_argument(arguments->at[i], &words);
  FILE *out = create(directory, UC_JOB_COMMAND);
  for (size_t i = 0; i < words.count; i++)
    fwrite(words.at[i], strlen(words.at[i]) + 1, 1, out);
  finish(out, directory);
  return words;
}

/* Returns the exit status of clang. */
static int collect_records(int input, const char *directory, pid_t clang) {
  FILE *out = create(directory, UC_JOB_RECORDS);
  char buffer[BUFSIZ];
  for (ssize_t size; (size = read(input, buffer, sizeof buffer)) > 0;)
    fwrite(buffer, (size_t)size, 1, out);
  finish(out, directory);
  int status;
  if (waitpid(clang, &status, 0) < 0)
    uc_fatal("cannot wait for clang: %s", strerror(errno));
  return WIFEXITED(status) ? WEXITSTATUS(status) : KILLED_BY_SIGNAL + WTERMSIG(status);
}

/* Through -Xclang they come after the user's own, and reach neither assembler nor linker. */
static void add_flags(const char *jobs, const char *directory, int records,
                      struct uc_strings *line) {
  const char *flags[] = {"-opt-record-file",
                         uc_format("/dev/fd/%d", records),
                         "-opt-record-format",
                         "yaml",
                         "-opt-record-passes",
                         "uclang",
                         "-header-include-file",
                         uc_format("%s/" UC_JOB_HEADERS, directory),
                         "-record-command-line",
                         uc_format(UC_CODE_MARK "%s", jobs),
                         "-debug-info-kind=line-tables-only",
                         "-fsplit-dwarf-inlining"};
  uc_push(line, "--start-no-unused-arguments");
  for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
    uc_push(line, "-Xclang");
    uc_push(line, flags[i]);
  }
  uc_push(line, "--end-no-unused-arguments");
}

void uc_serve_tuner(const struct uc_strings *arguments, struct uc_strings *line) {
  const char *jobs = getenv(UC_JOBS_VARIABLE);
  if (!jobs || !*jobs)
    return;
  char *directory = uc_format("%s/XXXXXX", jobs);
  if (!mkdtemp(directory))
    uc_fatal("cannot create a directory in %s: %s", jobs, strerror(errno));
  struct uc_strings command = write_command(directory, arguments);
  struct uc_cache_entry entry = uc_find_cache_entry(line->at[0], &command, directory);
  if (uc_restore_from_cache(&entry))
    exit(0);
  /* Each source of one command would overwrite a file, but adds to a pipe. */
  int ends[2];
  pid_t child = pipe(ends) == 0 ? fork() : -1;
  if (child < 0)
    uc_fatal("cannot start clang: %s", strerror(errno));
  close(ends[child != 0]);
  if (child) {
    int status = collect_records(ends[0], directory, child);
    if (!status)
      uc_store_in_cache(&entry);
    exit(status);
  }
  add_flags(jobs, directory, ends[1], line);
  if (entry.arguments.names_cpu)
    setenv(UC_NAMED_CPU_VARIABLE, "1", 1);
  free(directory);
}
