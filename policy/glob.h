/* The three kinds of glob in selectors: over paths, function names and target triples. */
#ifndef UCLANG_POLICY_GLOB_H
#define UCLANG_POLICY_GLOB_H

#include <stdbool.h>
#include <stddef.h>

/* Whether a .gitignore line without "!" matches the file at `path`, or a directory above it. `path`
 * is relative and has no "." or empty parts. If it starts with "..", so must the glob. */
bool uc_path_matches(const char *glob, const char *path);

/* Drops from a name or its glob what makes no difference: spaces, and a leading "::". */
void uc_compact_name(char *name);

/* Both are compact. A name also matches itself, whatever characters it holds. */
bool uc_name_matches(const char *glob, const char *name);

/* The usual spelling of the `length` bytes at `name` if they name x86-64 or AArch64, else NULL. */
const char *uc_architecture(const char *name, size_t length);

/* `glob` is an architecture, or matches the triple with or without its vendor. */
bool uc_target_matches(const char *glob, const char *triple);

#endif
