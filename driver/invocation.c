/* What the arguments of one run of clang say of its inputs and outputs. */
#include "driver/invocation.h"
#include "common/options.h"
#include <string.h>

static bool is_one_of(const char *word, const char *const *list) {
  while (*list && strcmp(word, *list) != 0)
    list++;
  return *list;
}

static void note_option(struct uc_invocation *invocation, const char *option) {
  static const char *const only[] = {"-E", "--preprocess", NULL};
  static const char *const listing[] = {"-M", "-MM", "--dependencies", "--user-dependencies", NULL};
  static const char *const writing[] = {"-MD", "-MMD", "--write-dependencies",
                                        "--write-user-dependencies", NULL};
  bool lists = is_one_of(option, listing);
  invocation->only_preprocesses |= is_one_of(option, only);
  invocation->only_checks |= !strcmp(option, "-fsyntax-only");
  invocation->lists_dependencies |=
      lists || is_one_of(option, writing) || uc_after(option, "-Wp,-M");
  const char *name = uc_after(option, "--") ? option + 1 : option;
  invocation->preprocesses_apart |=
      lists || uc_after(name, "-save-temps") || !strcmp(name, "-no-integrated-cpp");
}

static bool is_preprocessed(const char *input, const char *language) {
  static const char *const suffixes[] = {".i", ".ii", ".mi", ".mii", ".ll", ".bc", NULL};
  if (language && strcmp(language, "none") != 0)
    return !strcmp(language, "ir") || strstr(language, "cpp-output");
  const char *suffix = strrchr(input, '.');
  return suffix && is_one_of(suffix, suffixes);
}

struct uc_invocation uc_read_invocation(const struct uc_strings *words) {
  struct uc_invocation invocation = {0};
  const char *language = NULL;
  bool only_inputs = false;
  for (size_t i = 0; i < words->count; i++) {
    const char *word = words->at[i], *next = words->at[i + 1];
    if (only_inputs || word[0] != '-') {
      invocation.input = word;
      invocation.language = language;
      invocation.has_preprocessed_input = is_preprocessed(word, language);
      continue;
    }
    if (!strcmp(word, "-o"))
      invocation.output = next;
    else if (uc_after(word, "-x"))
      language = word[2] || !next ? word + 2 : next;
    note_option(&invocation, word);
    only_inputs = !strcmp(word, "--");
    i += uc_value_count(word);
  }
  return invocation;
}
