/* Learns the functions and loops of a build by running each entry of its compile_commands.json
 * through the uclang beside this program, with -fsyntax-only and UCLANG_LIST_LOOPS. */
#include "tools/policy/database.h"
#include "common/options.h"
#include "common/response.h"
#include "policy/paths.h"
#include "tools/common/directory.h"
#include "tools/policy/command_words.h"
#include <errno.h>
#include <jansson.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static bool starts_with_any(const char *text, const char *const *prefixes) {
  for (; *prefixes; prefixes++)
    if (uc_after(text, *prefixes))
      return true;
  return false;
}

/* Options that write a file even with -fsyntax-only, stop short of parsing, or name a policy. */
static bool is_dropped(const char *option) {
  static const char *const prefixes[] = {"-o",
                                         "--output",
                                         "-M",
                                         "-Wp,-M",
                                         "--write-",
                                         "-save-",
                                         "--save-",
                                         "-serialize-diagnostics",
                                         "--serialize-diagnostics",
                                         "-ftime-trace",
                                         "-fproc-stat-report",
                                         "-fsave-optimization-record",
                                         "-foptimization-record-",
                                         "-fmodule-output",
                                         "-gen-cdb-fragment-path",
                                         "-dependency-",
                                         "-header-include-file",
                                         "-stats-file",
                                         "-emit-",
                                         UC_POLICY_OPTION,
                                         NULL};
  return !strcmp(option, "-E") || starts_with_any(option, prefixes);
}

static bool is_forwarder(const char *option) {
  return !strcmp(option, "-Xclang") || !strcmp(option, "-Xpreprocessor");
}

/* How many words make up the option at `words`, values included, also when each is forwarded. */
static size_t span_of(const char *const *words, size_t count) {
  size_t span = 1 + uc_value_count(words[0]);
  if (count >= 4 && is_forwarder(words[0]) && is_forwarder(words[2]) && is_dropped(words[1]) &&
      words[3][0] != '-')
    span = 4;
  return span < count ? span : count;
}

static void add_options(const struct uc_strings *words, struct uc_strings *line) {
  for (size_t i = 0; i < words->count;) {
    const char *const *option = words->at + i;
    size_t left = words->count - i, span = strcmp(*option, "--") ? span_of(option, left) : left;
    if (!is_dropped(option[span > 1 && is_forwarder(*option)]))
      for (size_t j = 0; j < span; j++)
        uc_push(line, option[j]);
    i += span;
  }
}

/* The words of an entry's command. Returns the index of the compiler, after any launcher. */
static size_t read_command(const json_t *entry, struct uc_arena *pool, struct uc_strings *words) {
  static const char *const launchers[] = {"ccache", "sccache", "distcc", "icecc", NULL};
  const json_t *arguments = json_object_get(entry, "arguments");
  const char *command = json_string_value(json_object_get(entry, "command"));
  for (size_t i = 0; json_is_string(json_array_get(arguments, i)); i++)
    uc_push(words, json_string_value(json_array_get(arguments, i)));
  if (!words->count && command)
    uc_split_command(uc_arena_copy(pool, command), words);
  size_t compiler = 0;
  while (compiler + 1 < words->count && starts_with_any(basename(words->at[compiler]), launchers))
    compiler++;
  return compiler;
}

/* uclang runs under the compiler's name, which tells it the language and the target. */
static bool parse_source(const char *uclang, const struct uc_strings *command, size_t compiler) {
  struct uc_strings words = {0}, line = {0};
  for (size_t i = compiler + 1; i < command->count; i++)
    uc_expand_argument(command->at[i], &words);
  uc_push(&line, basename(command->at[compiler]));
  uc_push(&line, "-fsyntax-only");
  uc_push(&line, "-w");
  uc_push(&line, "-Qunused-arguments");
  uc_push(&line, UC_POLICY_OPTION "=none");
  add_options(&words, &line);
  pid_t child;
  int status, error = posix_spawn(&child, uclang, NULL, NULL, (char *const *)line.at, environ);
  if (error || waitpid(child, &status, 0) < 0)
    uc_fatal("cannot run %s: %s", uclang, strerror(error ? error : errno));
  free((void *)words.at);
  free((void *)line.at);
  return status == 0;
}

/* An empty file in memory that the next compile will list its loops in. */
static FILE *open_list(void) {
  int descriptor = memfd_create("uclang-loops", 0);
  FILE *list = descriptor < 0 ? NULL : fdopen(descriptor, "r");
  char *path = uc_format("/proc/self/fd/%d", descriptor);
  if (!list || setenv("UCLANG_LIST_LOOPS", path, 1) != 0)
    uc_fatal("cannot make a file for the list of loops: %s", strerror(errno));
  free(path);
  return list;
}

static bool survey_entry(const json_t *entry, const char *database, const char *uclang,
                         uc_place_visitor *visit, void *context) {
  struct uc_arena pool = {0};
  struct uc_strings command = {0};
  size_t compiler = read_command(entry, &pool, &command);
  const char *directory = json_string_value(json_object_get(entry, "directory"));
  if (!directory || !command.count)
    uc_fatal("%s: an entry lacks \"directory\", or both \"arguments\" and \"command\"", database);
  if (directory[0] != '/') {
    char *base = uc_arena_copy(&pool, database);
    uc_go_up(base);
    directory = uc_join_path(&pool, base, directory);
  }
  bool parsed = false;
  int home = uc_enter_directory(directory);
  if (home >= 0) {
    FILE *list = open_list();
    parsed = parse_source(uclang, &command, compiler);
    if (!uc_visit_places(list, visit, context))
      uc_fatal("cannot read uclang's list of loops for %s", database);
    fclose(list);
    uc_leave_directory(home);
  } else {
    fprintf(stderr, "%s: error: cannot enter %s: %s\n", database, directory, strerror(errno));
  }
  free((void *)command.at);
  uc_arena_free(&pool);
  return parsed;
}

struct uc_survey uc_survey_database(const char *path, uc_place_visitor *visit, void *context) {
  json_error_t error;
  json_t *entries = json_load_file(path, 0, &error);
  if (!entries && error.line > 0)
    uc_fatal("%s:%d: %s", path, error.line, error.text);
  if (!entries)
    uc_fatal("%s", error.text);
  if (!json_array_size(entries))
    uc_fatal("%s: expected a list of one or more compile commands", path);
  struct uc_arena pool = {0};
  const char *database = uc_real_path(&pool, path);
  char *uclang = uc_beside_program("uclang");
  struct uc_survey survey = {0};
  for (size_t i = 0; i < json_array_size(entries); i++)
    if (survey_entry(json_array_get(entries, i), database, uclang, visit, context))
      survey.parsed++;
    else
      survey.failed++;
  free(uclang);
  uc_arena_free(&pool);
  json_decref(entries);
  return survey;
}
