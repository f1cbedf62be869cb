/* Whole files. Each function stops the program if it fails. */
#ifndef UCLANG_TOOLS_TUNE_CORE_FILES_H
#define UCLANG_TOOLS_TUNE_CORE_FILES_H

#include "tools/common/file.h"
#include <stdbool.h>
#include <stdint.h>

struct uc_file uc_read_file(const char *path);
bool uc_is_file(const char *path);
uint64_t uc_hash_file(const char *path);

/* Gives the file these contents in one step. It keeps its owner and permissions, and a symlink to
 * it stays one. */
void uc_replace_file(const char *path, const char *bytes, size_t size);

/* The same for a file that need not outlast a power cut. */
void uc_write_scratch_file(const char *path, const void *bytes, size_t size);

/* Puts a copy with the original's mode in the place of `to`, in one step. */
void uc_copy_file(const char *from, const char *to);

/* Removes what one of these has left beside `path`, if it was killed. Never fails. */
void uc_remove_temporary(const char *path);

/* These remove all that is at `path`, if anything is. The second leaves an empty directory. */
void uc_remove_directory(const char *path);
void uc_empty_directory(const char *path);

/* Creates the directories above a real path, as far as it can. */
void uc_make_parents(const char *path);

/* Repeats the end of a command's log on standard error. */
void uc_show_log(const char *path);

#endif
