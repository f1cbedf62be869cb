/* How the subcommands show selectors and warnings. */
#ifndef UCLANG_TOOLS_POLICY_PRINT_H
#define UCLANG_TOOLS_POLICY_PRINT_H

#include "policy/rules.h"

/* Prints those of the rule's selectors that are in the set: `loop = "2", target = "arm64"`. */
void uc_print_selectors(const struct uc_rule *rule, unsigned selectors);

/* Prints to standard error why files were passed over. */
void uc_print_warnings(const struct uc_policy *policy);

#endif
