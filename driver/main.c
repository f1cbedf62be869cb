/* uclang and uclang++: put the plugin flags before the user's arguments, move --unroll-policy into
 * the environment, and become clang. Every other argument reaches clang as it was given. */
#include "common/options.h"
#include "common/response.h"
#include "common/support.h"
#include "driver/build_tools.h"
#include "driver/compiler.h"
#include "driver/tuning.h"
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static const struct {
  const char *option, *file;
} plugins[] = {{"-fplugin=", "uclang-clang.so"}, {"-fpass-plugin=", "uclang-llvm.so"}};
enum { PLUGIN_COUNT = sizeof plugins / sizeof *plugins };

/* What the arguments read so far have said. */
struct command {
  struct uc_strings arguments; /* For clang. */
  struct uc_strings words;     /* All that were read, with response files expanded. */
  const char *policy;
  unsigned values;    /* Still owed to the last option. */
  bool only_inputs;   /* After "--". */
  bool is_cc1;        /* -cc1 or -cc1as, which must stay first. */
  bool other_dialect; /* The options are those of clang-cl or the like. */
  bool has_plugin[PLUGIN_COUNT];
};

static bool is_other_dialect(const char *mode) {
  return !strcmp(mode, "cl") || !strcmp(mode, "dxc") || !strcmp(mode, "flang");
}

/* Judges a name such as "uclang-cl-22" by its last word, less any version. */
static bool names_other_dialect(const char *program) {
  char *name = uc_format("%s", basename(program));
  size_t length = strlen(name);
  while (length && strchr("0123456789.-", name[length - 1]))
    name[--length] = '\0';
  const char *dash = strrchr(name, '-');
  bool other = is_other_dialect(dash ? dash + 1 : name);
  free(name);
  return other;
}

/* clang takes its language and target from its name, so it gets ours. Where ours says no more than
 * clang's own, it gets that, from which -no-canonical-prefixes can find clang's headers. */
static const char *name_for_clang(const char *program) {
  const char *name = basename(program);
  if (!strcmp(name, "uclang"))
    return UC_CLANG;
  return strcmp(name, "uclang++") ? program : UC_CLANG "++";
}

static void note_option(struct command *command, const char *option) {
  const char *mode = uc_after(option, "--driver-mode=");
  if (mode)
    command->other_dialect = is_other_dialect(mode);
  for (int i = 0; i < PLUGIN_COUNT; i++) {
    const char *path = uc_after(option, plugins[i].option);
    command->has_plugin[i] |= path && !strcmp(basename(path), plugins[i].file);
  }
  command->only_inputs = !strcmp(option, "--");
  command->values = uc_value_count(option);
}

/* Returns whether the word is for clang. */
static bool read_word(struct command *command, const char *word) {
  uc_push(&command->words, word);
  if (command->words.count == 1 && uc_after(word, "-cc1"))
    command->is_cc1 = command->only_inputs = true;
  if (command->only_inputs)
    return true;
  if (command->values) {
    command->values--;
    return true;
  }
  const char *rest = uc_after(word, UC_POLICY_OPTION);
  if (!rest || (*rest && *rest != '=')) {
    note_option(command, word);
    return true;
  }
  if (!rest[0] || !rest[1])
    uc_fatal("'%s' needs a file: write " UC_POLICY_OPTION "=FILE or " UC_POLICY_OPTION "=none",
             word);
  command->policy = rest + 1;
  return false;
}

static void read_argument(struct command *command, const char *argument) {
  struct uc_strings words = {0}, for_clang = {0};
  uc_expand_argument(argument, &words);
  for (size_t i = 0; i < words.count; i++)
    if (read_word(command, words.at[i]))
      uc_push(&for_clang, words.at[i]);
  if (for_clang.count == words.count)
    uc_push(&command->arguments, argument);
  else if (for_clang.count)
    uc_push(&command->arguments, uc_response_argument(&for_clang));
  free((void *)words.at);
  free((void *)for_clang.at);
}

/* A plugin that the arguments already name, as recorded command lines do, would run twice. */
static void add_plugins(const struct command *command, struct uc_strings *line) {
  char *directory = uc_beside_program("../lib/uclang");
  uc_push(line, "--start-no-unused-arguments");
  for (int i = 0; i < PLUGIN_COUNT; i++)
    if (!command->has_plugin[i])
      uc_push(line, uc_format("%s%s/%s", plugins[i].option, directory, plugins[i].file));
  uc_serve_build_tools(&command->words, line);
  uc_push(line, "--end-no-unused-arguments");
  free(directory);
}

int main(int argc, char **argv) {
  const char *program = argc ? argv[0] : "uclang";
  struct command command = {.other_dialect = names_other_dialect(program)};
  for (int i = 1; i < argc; i++)
    read_argument(&command, argv[i]);
  if (command.policy && setenv("UCLANG_POLICY", command.policy, 1) != 0)
    uc_fatal("cannot set UCLANG_POLICY: %s", strerror(errno));

  struct uc_strings line = {0};
  uc_push(&line, name_for_clang(program));
  if (!command.is_cc1 && !command.other_dialect) {
    add_plugins(&command, &line);
    uc_serve_tuner(&command.arguments, &line);
  }
  for (size_t i = 0; i < command.arguments.count; i++)
    uc_push(&line, command.arguments.at[i]);
  uc_exec_clang(line.at);
}
