/* uclang-policy: reads the command line and runs a subcommand. */
#include "driver/support.h"
#include "tools/policy/commands.h"
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { USAGE_ERROR = 2 };

static const char usage[] =
    "usage: uclang-policy init [FILE]\n"
    "       uclang-policy check [-p DATABASE] [POLICY]\n"
    "       uclang-policy explain [--target=TARGET] FILE [FUNCTION]\n"
    "\n"
    "  init     write a commented starter policy, by default uclang.cfg\n"
    "  check    validate a policy and list the rules that match nothing in a build\n"
    "  explain  print the settings for a source file or function, and where each is set\n"
    "\n"
    "  -p, --database=PATH       compile_commands.json, or the directory that holds it\n"
    "      --target=TARGET       x86_64, aarch64 or a triple\n"
    "      --unroll-policy=FILE  use this policy, not the nearest uclang.cfg\n"
    "  -h, --help, --version\n";

static const struct command {
  const char *name;
  int (*run)(const struct uc_request *);
  int least_operands, most_operands;
} commands[] = {{"init", uc_init, 0, 1}, {"check", uc_check, 0, 1}, {"explain", uc_explain, 1, 2}};

static int misuse(const char *cause, const char *word) {
  fprintf(stderr, "uclang-policy: error: %s '%s'\n%s", cause, word, usage);
  return USAGE_ERROR;
}

static int run_command(struct uc_request *request, const char *name, int count, char **operands) {
  for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
    const struct command *command = &commands[i];
    if (strcmp(command->name, name) != 0)
      continue;
    if (count < command->least_operands || count > command->most_operands)
      return misuse("wrong number of arguments for", name);
    if (request->database && command->run != uc_check)
      return misuse("-p does not apply to", name);
    if (request->target && command->run != uc_explain)
      return misuse("--target does not apply to", name);
    for (int j = 0; j < count; j++)
      request->operands[j] = operands[j];
    return command->run(request);
  }
  return misuse("unknown command", name);
}

static int run(int argc, char **argv) {
  static const struct option options[] = {{"database", required_argument, NULL, 'p'},
                                          {"target", required_argument, NULL, 't'},
                                          {"unroll-policy", required_argument, NULL, 'u'},
                                          {"help", no_argument, NULL, 'h'},
                                          {"version", no_argument, NULL, 'v'},
                                          {NULL, 0, NULL, 0}};
  struct uc_request request = {0};
  for (int option; (option = getopt_long(argc, argv, "hp:", options, NULL)) != -1;)
    switch (option) {
    case 'p':
      request.database = optarg;
      break;
    case 't':
      request.target = optarg;
      break;
    case 'u':
      if (setenv("UCLANG_POLICY", optarg, 1) != 0)
        uc_fatal("cannot set UCLANG_POLICY: %s", strerror(errno));
      break;
    case 'h':
    case 'v':
      fputs(option == 'h' ? usage : "uclang-policy " UCLANG_VERSION "\n", stdout);
      return 0;
    default:
      fputs(usage, stderr);
      return USAGE_ERROR;
    }
  if (optind < argc)
    return run_command(&request, argv[optind], argc - optind - 1, argv + optind + 1);
  fputs(usage, stderr);
  return USAGE_ERROR;
}

int main(int argc, char **argv) {
  int status = run(argc, argv);
  if (fflush(stdout) != 0 || ferror(stdout))
    uc_fatal("cannot write the output: %s", strerror(errno));
  return status;
}
