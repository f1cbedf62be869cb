/* uclang-policy: reads the command line and runs a subcommand. */
#include "tools/common/cli.h"
#include "tools/policy/commands.h"
#include <string.h>

static const char usage[] =
    "usage: uclang-policy init [FILE]\n"
    "       uclang-policy check [-p DATABASE] [POLICY]\n"
    "       uclang-policy explain [--target=TARGET] [--cpu=NAME] [--inlined-into=CALLER]\n"
    "                             FILE [FUNCTION]\n"
    "\n"
    "  init     write a commented starter policy, by default uclang.cfg\n"
    "  check    validate a policy and list the rules that match nothing in a build\n"
    "  explain  print the settings for a source file or function, and where each is set\n"
    "\n"
    "  -p, --database=PATH       compile_commands.json, or the directory that holds it\n"
    "      --target=TARGET       x86_64, aarch64 or a triple\n"
    "      --cpu=NAME            the processor that -march or -mcpu names\n"
    "      --inlined-into=CALLER the function in which the loops end up\n"
    "      --unroll-policy=FILE  use this policy, not the nearest uclang.cfg\n"
    "  -h, --help, --version\n";

static const struct command {
  const char *name;
  int (*run)(const struct uc_request *);
  int least_operands, most_operands;
} commands[] = {{"init", uc_init, 0, 1}, {"check", uc_check, 0, 1}, {"explain", uc_explain, 1, 2}};

static int run_command(struct uc_request *request, const char *name, int count, char **operands) {
  for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
    const struct command *command = &commands[i];
    if (strcmp(command->name, name) != 0)
      continue;
    if (count < command->least_operands || count > command->most_operands)
      uc_misuse("wrong number of arguments for '%s'", name);
    if (request->database && command->run != uc_check)
      uc_misuse("-p does not apply to '%s'", name);
    if ((request->target || request->cpu || request->destination) && command->run != uc_explain)
      uc_misuse("--target, --cpu and --inlined-into do not apply to '%s'", name);
    for (int j = 0; j < count; j++)
      request->operands[j] = operands[j];
    return command->run(request);
  }
  uc_misuse("unknown command '%s'", name);
}

static const char **value_of(int option, struct uc_request *request) {
  switch (option) {
  case 'p':
    return &request->database;
  case 't':
    return &request->target;
  case 'c':
    return &request->cpu;
  default:
    return &request->destination;
  }
}

int main(int argc, char **argv) {
  static const struct option options[] = {{"database", required_argument, NULL, 'p'},
                                          {"target", required_argument, NULL, 't'},
                                          {"cpu", required_argument, NULL, 'c'},
                                          {"inlined-into", required_argument, NULL, 'i'},
                                          UC_UNROLL_POLICY_OPTION,
                                          UC_LAST_OPTIONS};
  static const struct uc_syntax syntax = {"uclang-policy", usage, "hp:", options};
  struct uc_request request = {0};
  for (int option; (option = uc_next_option(argc, argv, &syntax)) != -1;)
    *value_of(option, &request) = optarg;
  if (optind == argc)
    uc_misuse("name a command: init, check or explain");
  int status = run_command(&request, argv[optind], argc - optind - 1, argv + optind + 1);
  uc_finish_output(stdout, NULL);
  return status;
}
