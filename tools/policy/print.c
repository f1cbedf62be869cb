/* How the subcommands show selectors. */
#include "tools/policy/print.h"
#include <stdio.h>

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
