/* Paths in the one form that does not depend on the working directory or on symlinks. */
#ifndef UCLANG_POLICY_PATHS_H
#define UCLANG_POLICY_PATHS_H

#include "policy/arena.h"
#include <stdbool.h>

/* The absolute path with symlinks resolved. Parts that do not exist are taken as written. */
char *uc_real_path(struct uc_arena *pool, const char *path);

/* Shortens a real path to its directory. Returns false for the root, which has none. */
bool uc_go_up(char *path);

/* "directory/name". */
char *uc_join_path(struct uc_arena *pool, const char *directory, const char *name);

/* The way from `directory` to `path`, both real, such as "../include/fir.h". */
char *uc_relative_path(struct uc_arena *pool, const char *directory, const char *path);

#endif
