/* Reads a whole file. */
#ifndef UCLANG_TOOLS_COMMON_FILE_H
#define UCLANG_TOOLS_COMMON_FILE_H

#include <stddef.h>
#include <time.h>

struct uc_file {
  char *bytes; /* Followed by a NUL. The caller frees them. */
  size_t size;
  time_t changed_at;
};

/* Reads a regular file of at most `most_bytes`. Returns NULL, or the cause of a failure. */
const char *uc_load_file(const char *path, size_t most_bytes, struct uc_file *file);

#endif
