/* How the subcommands show selectors. */
#ifndef UCLANG_TOOLS_POLICY_PRINT_H
#define UCLANG_TOOLS_POLICY_PRINT_H

#include "policy/rules.h"

/* Prints those of the rule's selectors that are in the set: `loop = "2", target = "arm64"`. */
void uc_print_selectors(const struct uc_rule *rule, unsigned selectors);

#endif
