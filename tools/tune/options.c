/* The command line of uclang-tune. */
#include "tools/tune/options.h"
#include "tools/common/cli.h"
#include <limits.h>
#include <math.h>
#include <string.h>

enum { DEFAULT_BUDGET = 60, LONGEST_BUDGET = 1000 * 3600, FEWEST_BUILDS = 4 };

static const char usage[] =
    "usage: uclang-tune --build COMMAND --run COMMAND [OPTION...]\n"
    "\n"
    "Measures a workload under different rules for its hot loops, and prints those that pay.\n"
    "\n"
    "  --build COMMAND     recompiles the program with uclang, such as 'make -B'\n"
    "  --run COMMAND       the workload; its exit status and standard output must not change\n"
    "  --check COMMAND     tests the result, in place of comparing the output\n"
    "  --budget TIME       such as 90s, 10m or 2h; by default 60s\n"
    "  --max-growth N%     the most that the machine code may grow; by default no limit\n"
    "  --write             add the rules to uclang.cfg\n"
    "  --max-builds N      stop after this many builds, the first and last included\n"
    "  --product FILE      a file that the build makes for the workload, if it is not found\n"
    "  --no-sampling       do not sample the workload\n"
    "  --state DIRECTORY   where measurements are kept; by default .uclang-tune\n"
    "  -h, --help, --version\n";

static double read_budget(const char *text) {
  char *unit;
  double seconds = strtod(text, &unit);
  seconds *= !*unit || !strcmp(unit, "s") ? 1
             : !strcmp(unit, "m")         ? 60
             : !strcmp(unit, "h")         ? 3600
                                          : 0;
  if (!(seconds > 0 && seconds <= LONGEST_BUDGET))
    uc_misuse("--budget must be a time of up to 1000h, such as 90s or 10m, not '%s'", text);
  return seconds;
}

static double read_growth(const char *text) {
  char *unit;
  double percent = strtod(text, &unit);
  if (unit == text || strcmp(unit, "%") != 0 || !isfinite(percent) || percent < 0)
    uc_misuse("--max-growth must be a percentage, such as 5%%, not '%s'", text);
  return percent / 100;
}

static const char *read_text(const char *text) {
  if (!*text)
    uc_misuse("a command or path is empty");
  return text;
}

static void take_option(struct uc_options *options, int option) {
  switch (option) {
  case 'b':
    options->build = read_text(optarg);
    break;
  case 'r':
    options->run = read_text(optarg);
    break;
  case 'c':
    options->check = read_text(optarg);
    break;
  case 't':
    options->budget = read_budget(optarg);
    break;
  case 'g':
    options->max_growth = read_growth(optarg);
    break;
  case 'w':
    options->writes = true;
    break;
  case 'n':
    options->max_builds = uc_read_count("--max-builds", optarg, FEWEST_BUILDS);
    break;
  case 'p':
    uc_push(&options->products, read_text(optarg));
    break;
  case 'S':
    options->samples = false;
    break;
  default:
    options->state = read_text(optarg);
  }
}

struct uc_options uc_read_options(int argc, char **argv) {
  static const struct option known[] = {{"build", required_argument, NULL, 'b'},
                                        {"run", required_argument, NULL, 'r'},
                                        {"check", required_argument, NULL, 'c'},
                                        {"budget", required_argument, NULL, 't'},
                                        {"max-growth", required_argument, NULL, 'g'},
                                        {"write", no_argument, NULL, 'w'},
                                        {"max-builds", required_argument, NULL, 'n'},
                                        {"product", required_argument, NULL, 'p'},
                                        {"no-sampling", no_argument, NULL, 'S'},
                                        {"state", required_argument, NULL, 's'},
                                        UC_LAST_OPTIONS};
  static const struct uc_syntax syntax = {"uclang-tune", usage, "h", known};
  struct uc_options options = {.state = ".uclang-tune",
                               .budget = DEFAULT_BUDGET,
                               .max_growth = INFINITY,
                               .max_builds = INT_MAX,
                               .samples = true};
  for (int option; (option = uc_next_option(argc, argv, &syntax)) != -1;)
    take_option(&options, option);
  if (optind < argc)
    uc_misuse("expected an option (a command of several words goes in quotes), not '%s'",
              argv[optind]);
  if (!options.build || !options.run)
    uc_misuse("both --build and --run are needed");
  return options;
}
