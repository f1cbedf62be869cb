/* Paths in the one form that does not depend on the working directory or on symlinks. */
#include "policy/paths.h"
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool uc_go_up(char *path) {
  char *slash = strrchr(path, '/');
  if (!slash || !slash[1])
    return false;
  slash[slash == path] = '\0';
  return true;
}

char *uc_join_path(struct uc_arena *pool, const char *directory, const char *name) {
  size_t size = strlen(directory) + strlen(name) + sizeof "/";
  char *path = uc_arena_take(pool, size);
  snprintf(path, size, "%s/%s", strcmp(directory, "/") ? directory : "", name);
  return path;
}

char *uc_real_path(struct uc_arena *pool, const char *path) {
  char resolved[PATH_MAX];
  if (realpath(path, resolved))
    return uc_arena_copy(pool, resolved);
  /* A #line directive or the debug information of an IR file can name any file. */
  char *real = uc_arena_copy(pool, path[0] != '/' && realpath(".", resolved) ? resolved : "/");
  char *rest = uc_arena_copy(pool, strlen(path) < PATH_MAX ? path : "");
  for (const char *part; (part = strsep(&rest, "/"));) {
    if (!strcmp(part, "..")) {
      uc_go_up(real);
    } else if (*part && strcmp(part, ".") != 0) {
      real = uc_join_path(pool, real, part);
      if (realpath(real, resolved))
        real = uc_arena_copy(pool, resolved);
    }
  }
  return real;
}

char *uc_relative_path(struct uc_arena *pool, const char *directory, const char *path) {
  char *common = uc_arena_copy(pool, directory);
  size_t ups = 0, length = strlen(common);
  while ((strncmp(common, path, length) != 0 || path[length] != '/') && uc_go_up(common)) {
    length = strlen(common);
    ups++;
  }
  const char *rest = path + length + (path[length] == '/');
  char *relative = uc_arena_take(pool, ups * strlen("../") + strlen(rest) + 1), *end = relative;
  while (ups--)
    end = stpcpy(end, "../");
  stpcpy(end, rest);
  return relative;
}
