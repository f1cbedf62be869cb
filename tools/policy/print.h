/* How the subcommands show errors, paths and selectors. */
#ifndef UCLANG_TOOLS_POLICY_PRINT_H
#define UCLANG_TOOLS_POLICY_PRINT_H

#include "policy/rules.h"

/* The path from the working directory if the file lies below it, else as it is. */
const char *uc_short_path(const char *path);

/* A uc_error_handler that writes "file:line: error: cause" to standard error. */
void uc_print_error(void *context, const char *file, unsigned line, const char *message);

/* Prints those of the rule's selectors that are in the set: `loop = "2", target = "arm64"`. */
void uc_print_selectors(const struct uc_rule *rule, unsigned selectors);

#endif
