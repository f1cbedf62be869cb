/* How the subcommands show errors, paths and selectors. */
#include "tools/policy/print.h"
#include "driver/options.h"
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

const char *uc_short_path(const char *path) {
  char directory[PATH_MAX];
  const char *rest = getcwd(directory, sizeof directory) ? uc_after(path, directory) : NULL;
  return rest && *rest == '/' ? rest + 1 : path;
}

void uc_print_error(void *context, const char *file, unsigned line, const char *message) {
  (void)context;
  if (line)
    fprintf(stderr, "%s:%u: error: %s\n", uc_short_path(file), line, message);
  else
    fprintf(stderr, "%s: error: %s\n", uc_short_path(file), message);
}

void uc_print_selectors(const struct uc_rule *rule, unsigned selectors) {
  const char *separator = "";
  for (int selector = UC_SELECTOR_COUNT; selector--;) {
    bool first = true;
    for (unsigned i = 0; i < rule->choice_count && (selectors >> selector & 1); i++) {
      const struct uc_choice *choice = &rule->choices[i];
      if ((int)choice->selector != selector)
        continue;
      if (first)
        printf("%s%s = ", separator, uc_selector_names[selector]);
      else
        fputs(" or ", stdout);
      if (choice->text)
        printf("\"%s\"", choice->text);
      else
        printf("%u", choice->line);
      first = false;
      separator = ", ";
    }
  }
}
