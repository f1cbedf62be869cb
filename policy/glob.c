/* The three kinds of glob in selectors. fnmatch does the matching within one name or one part of
 * a path; this file adds what .gitignore, C++ and triples bring to it. */
#include "policy/glob.h"
#include "policy/values.h"
#include <fnmatch.h>
#include <limits.h>
#include <string.h>

static const char *next_part(const char *part) {
  part = strchrnul(part, '/');
  return part + strspn(part, "/");
}

static bool part_is(const char *part, const char *text) {
  size_t length = strlen(text);
  return !strncmp(part, text, length) && (part[length] == '/' || !part[length]);
}

/* Copies the first part of `path` unless it is too long. */
static bool copy_part(char part[PATH_MAX], const char *path) {
  size_t length = strcspn(path, "/");
  if (length >= PATH_MAX)
    return false;
  memcpy(part, path, length);
  part[length] = '\0';
  return true;
}

static bool part_matches(const char *glob, const char *path) {
  char glob_part[PATH_MAX], path_part[PATH_MAX];
  return copy_part(glob_part, glob) && copy_part(path_part, path) &&
         fnmatch(glob_part, path_part, 0) == 0;
}

/* Whether the glob matches leading parts of the path. After a mismatch only the last "**" takes one
 * more part, which is enough and keeps the work quadratic. */
static bool parts_match(const char *glob, const char *path, bool anchored, bool wants_more) {
  const char *retry_glob = anchored ? NULL : glob, *retry_path = path;
  for (;;) {
    if (part_is(glob, "**")) {
      retry_glob = glob = next_part(glob);
      retry_path = path;
      if (!*glob)
        return *path && (!wants_more || *next_part(path));
    } else if (!*glob || !*path) {
      return !*glob && (*path || !wants_more);
    } else if (part_matches(glob, path)) {
      glob = next_part(glob);
      path = next_part(path);
    } else if (retry_glob) {
      glob = retry_glob;
      path = retry_path = next_part(retry_path);
    } else {
      return false;
    }
  }
}

bool uc_path_matches(const char *glob, const char *path) {
  size_t length = strlen(glob);
  bool wants_directory = length && glob[length - 1] == '/';
  bool anchored = glob[0] == '/' || *next_part(glob) || part_is(glob, ".") || part_is(glob, "..");
  glob += strspn(glob, "/");
  while (part_is(glob, "."))
    glob = next_part(glob);
  for (; part_is(path, ".."); path = next_part(path), glob = next_part(glob))
    if (!part_is(glob, ".."))
      return false;
  return parts_match(glob, path, anchored, wants_directory);
}

void uc_compact_name(char *name) {
  const char *in = name + strspn(name, " ");
  for (in += strncmp(in, "::", 2) ? 0 : 2; *in; in++)
    if (*in != ' ')
      *name++ = *in;
  *name = '\0';
}

bool uc_name_matches(const char *glob, const char *name) {
  return !strcmp(glob, name) || fnmatch(glob, name, 0) == 0;
}

const char *uc_architecture(const char *name, size_t length) {
  static const struct {
    const char *alias, *usual;
  } names[] = {{"x86_64", "x86_64"},  {"amd64", "x86_64"},    {"x86-64", "x86_64"},
               {"x86_64h", "x86_64"}, {"aarch64", "aarch64"}, {"arm64", "aarch64"},
               {"arm64e", "aarch64"}};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (strlen(names[i].alias) == length && !strncmp(names[i].alias, name, length))
      return names[i].usual;
  return NULL;
}

bool uc_target_matches(const char *glob, const char *triple) {
  size_t length = strcspn(triple, "-");
  const char *wanted = uc_architecture(glob, strlen(glob));
  if (wanted) {
    const char *actual = uc_architecture(triple, length);
    return actual && !strcmp(wanted, actual);
  }
  if (fnmatch(glob, triple, 0) == 0)
    return true;
  /* People write aarch64-linux-gnu, which clang completes to aarch64-unknown-linux-gnu. */
  const char *system = triple[length] ? strchr(triple + length + 1, '-') : NULL;
  return system && fnmatch(glob, uc_text_of("%.*s%s", (int)length, triple, system).at, 0) == 0;
}
