/* Splits the "command" of an entry in compile_commands.json. */
#ifndef UCLANG_TOOLS_POLICY_COMMAND_WORDS_H
#define UCLANG_TOOLS_POLICY_COMMAND_WORDS_H

#include "common/support.h"

/* Appends the words of `command`, which is overwritten to hold them. */
void uc_split_command(char *command, struct uc_strings *words);

#endif
