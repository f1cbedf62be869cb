/* The working directory. */
#ifndef UCLANG_TOOLS_COMMON_DIRECTORY_H
#define UCLANG_TOOLS_COMMON_DIRECTORY_H

#include "policy/arena.h"

/* The path from the working directory if the file lies below it, else as it is. */
const char *uc_short_path(const char *path);

/* The real path of the file's directory, and its own name: a policy that is a symlink applies where
 * the link is. */
const char *uc_entry_path(struct uc_arena *pool, const char *path);

/* Changes directory, and returns what uc_leave_directory needs to go back; else -1, with errno. */
int uc_enter_directory(const char *path);
void uc_leave_directory(int home);

#endif
