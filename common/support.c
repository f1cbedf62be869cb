/* Errors, memory and lists for short-lived programs, which stop at the first failure. */
#include "common/support.h"
#include <errno.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void uc_complain(const char *format, va_list arguments) {
  fprintf(stderr, "%s: error: ", program_invocation_short_name);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
}

void uc_fatal(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  uc_complain(format, arguments);
  va_end(arguments);
  exit(1);
}

void *uc_allocated(void *memory) {
  if (!memory)
    uc_fatal("out of memory");
  return memory;
}

char *uc_format(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text;
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  return uc_allocated(length < 0 ? NULL : text);
}

char *uc_beside_program(const char *relative) {
  char *program = realpath("/proc/self/exe", NULL);
  if (!program)
    uc_fatal("cannot find its own executable: /proc/self/exe: %s", strerror(errno));
  char *path = uc_format("%s/%s", dirname(program), relative);
  free(program);
  return path;
}

void uc_push(struct uc_strings *list, const char *string) {
  if (list->count + 1 >= list->capacity) {
    list->capacity = list->capacity ? 2 * list->capacity : 32;
    list->at = (const char **)uc_allocated(
        reallocarray((void *)list->at, list->capacity, sizeof *list->at));
  }
  list->at[list->count++] = string;
  list->at[list->count] = NULL;
}
