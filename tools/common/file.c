/* Reads a whole file. It is not mapped, since a build that still runs may shorten it. */
#include "tools/common/file.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *uc_load_file(const char *path, size_t most_bytes, struct uc_file *file) {
  struct stat status;
  if (stat(path, &status) != 0)
    return strerror(errno);
  if (!S_ISREG(status.st_mode))
    return "not a regular file";
  if ((size_t)status.st_size > most_bytes)
    return strerror(EFBIG);
  FILE *in = fopen(path, "rbe");
  if (!in)
    return strerror(errno);
  char *bytes = malloc(status.st_size + 1);
  size_t size = bytes ? fread(bytes, 1, status.st_size, in) : 0;
  int error = errno;
  if (bytes && !ferror(in)) {
    bytes[size] = '\0';
    *file = (struct uc_file){bytes, size, status.st_mtime};
    fclose(in);
    return NULL;
  }
  free(bytes);
  fclose(in);
  return strerror(error);
}
