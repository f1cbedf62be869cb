/* How the subcommands show selectors and warnings. */
#include "tools/policy/print.h"
#include "tools/common/cli.h"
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

void uc_print_warnings(const struct uc_policy *policy) {
  for (size_t i = 0; uc_policy_warning(policy, i); i++)
    uc_say("warning: %s", uc_policy_warning(policy, i));
}
