/* What the tools do alike: options, errors and the end of their output. */
#include "tools/common/cli.h"
#include "common/support.h"
#include "tools/common/directory.h"
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { USAGE_ERROR = 2 };

static _Noreturn void point_to_help(void) {
  fprintf(stderr, "Try '%s --help'.\n", program_invocation_short_name);
  exit(USAGE_ERROR);
}

int uc_next_option(int argc, char **argv, const struct uc_syntax *syntax) {
  int option;
  while ((option = getopt_long(argc, argv, syntax->letters, syntax->options, NULL)) == 'u')
    if (setenv("UCLANG_POLICY", optarg, 1) != 0)
      uc_fatal("cannot set UCLANG_POLICY: %s", strerror(errno));
  if (option == '?')
    point_to_help();
  if (option != 'h' && option != 'v')
    return option;
  if (option == 'h')
    fputs(syntax->usage, stdout);
  else
    printf("%s " UCLANG_VERSION "\n", syntax->program);
  uc_finish_output(stdout, NULL);
  exit(0);
}

void uc_misuse(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  uc_complain(format, arguments);
  va_end(arguments);
  point_to_help();
}

void uc_say(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "%s: ", program_invocation_short_name);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
}

unsigned uc_read_count(const char *option, const char *text, unsigned least) {
  char *end;
  long count = strtol(text, &end, 10);
  if (*end || count < (long)least || count > INT_MAX)
    uc_misuse("%s must be a whole number from %u to %d, not '%s'", option, least, INT_MAX, text);
  return (unsigned)count;
}

void uc_print_error(void *context, const char *file, unsigned line, const char *message) {
  (void)context;
  if (line)
    fprintf(stderr, "%s:%u: error: %s\n", uc_short_path(file), line, message);
  else
    fprintf(stderr, "%s: error: %s\n", uc_short_path(file), message);
}

void uc_finish_output(FILE *out, const char *name) {
  bool has_failed = ferror(out);
  if ((name ? fclose(out) : fflush(out)) != 0 || has_failed)
    uc_fatal("cannot write %s: %s", name ? name : "the output", strerror(errno));
}
