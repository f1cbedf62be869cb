/* Errors, memory and lists for short-lived programs, which stop at the first failure. */
#ifndef UCLANG_COMMON_SUPPORT_H
#define UCLANG_COMMON_SUPPORT_H

#include <stdarg.h>
#include <stddef.h>

/* Prints "PROGRAM: error: ...". */
void uc_complain(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

/* The same, and exits with status 1. */
_Noreturn void uc_fatal(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Returns the result of an allocation, or stops if it failed. */
void *uc_allocated(void *memory) __attribute__((returns_nonnull));

/* A new string, formatted as by printf. */
char *uc_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* `relative`, taken from the directory of this program's real executable. A new string. */
char *uc_beside_program(const char *relative);

/* Borrowed strings, followed by NULL once there are any. All zero is the empty list. */
struct uc_strings {
  const char **at;
  size_t count, capacity;
};

void uc_push(struct uc_strings *list, const char *string);

#endif
