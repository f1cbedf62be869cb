/* What the tools do alike: options, errors and the end of their output. */
#ifndef UCLANG_TOOLS_COMMON_CLI_H
#define UCLANG_TOOLS_COMMON_CLI_H

#include <getopt.h>
#include <stdio.h>

/* Entries for a table of options, which uc_next_option deals with by itself. */
#define UC_UNROLL_POLICY_OPTION {"unroll-policy", required_argument, NULL, 'u'}
#define UC_LAST_OPTIONS {"help", no_argument, NULL, 'h'}, {"version", no_argument, NULL, 'v'}, {0}

struct uc_syntax {
  const char *program, *usage;
  const char *letters; /* As for getopt. */
  const struct option *options;
};

/* As getopt_long, but stops the program after --help, --version or an unknown option. */
int uc_next_option(int argc, char **argv, const struct uc_syntax *syntax);

/* Stops the program, with status 2, for a mistake on its command line. */
_Noreturn void uc_misuse(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints "PROGRAM: ..." on standard error. */
void uc_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The number that `text` gives for `option`, unless it is a misuse. */
unsigned uc_read_count(const char *option, const char *text, unsigned least);

/* A uc_error_handler that writes "file:line: error: cause" to standard error. */
void uc_print_error(void *context, const char *file, unsigned line, const char *message);

/* Closes the file `name`, or flushes standard output if that is NULL. Stops the program if anything
 * was lost. */
void uc_finish_output(FILE *out, const char *name);

#endif
