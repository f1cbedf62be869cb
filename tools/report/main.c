/* uclang-report: reads the command line and a build's records, and writes one form of the report.
 */
#include "common/support.h"
#include "policy/glob.h"
#include "tools/common/cli.h"
#include "tools/common/directory.h"
#include "tools/report/report.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_TOP = 10 };

static const char usage[] =
    "usage: uclang-report [OPTION...] [--html FILE | --json] DIR...\n"
    "\n"
    "Reports what became of every loop in a build that uclang compiled with\n"
    "  -fsave-optimization-record -foptimization-record-passes=uclang-unroll\n"
    "\n"
    "      --html=FILE           write one self-contained page; - is standard output\n"
    "      --json                print every loop as JSON\n"
    "      --top=N               list N loops under each heading, not 10\n"
    "      --system              include loops in system headers\n"
    "      --hide=GLOB           leave out the files that match, as in .gitignore\n"
    "      --unroll-policy=FILE  write rules for this policy, not the nearest uclang.cfg\n"
    "  -h, --help, --version\n";

struct request {
  const char *page;
  bool wants_json, wants_system;
  size_t top;
  struct uc_strings hidden;
};

struct fault_log {
  struct uc_arena *pool;
  struct uc_record_fault **last;
};

static struct request read_options(int argc, char **argv) {
  static const struct option options[] = {{"html", required_argument, NULL, 'p'},
                                          {"json", no_argument, NULL, 'j'},
                                          {"top", required_argument, NULL, 't'},
                                          {"system", no_argument, NULL, 's'},
                                          {"hide", required_argument, NULL, 'x'},
                                          UC_UNROLL_POLICY_OPTION,
                                          UC_LAST_OPTIONS};
  static const struct uc_syntax syntax = {"uclang-report", usage, "h", options};
  struct request request = {.top = DEFAULT_TOP};
  for (int option; (option = uc_next_option(argc, argv, &syntax)) != -1;)
    switch (option) {
    case 'p':
      request.page = optarg;
      break;
    case 'j':
      request.wants_json = true;
      break;
    case 't':
      request.top = uc_read_count("--top", optarg, 1);
      break;
    case 's':
      request.wants_system = true;
      break;
    default:
      uc_push(&request.hidden, optarg);
    }
  if (request.page && request.wants_json)
    uc_misuse("give --html or --json, not both");
  if (optind == argc)
    uc_misuse("name the directory of a build");
  return request;
}

static void log_fault(void *context, const char *file, unsigned line, const char *message) {
  struct fault_log *log = context;
  uc_print_error(NULL, file, line, message);
  struct uc_record_fault *fault = *log->last = uc_arena_take(log->pool, sizeof *fault);
  *fault = (struct uc_record_fault){.file = uc_arena_copy(log->pool, uc_short_path(file)),
                                    .message = uc_arena_copy(log->pool, message),
                                    .line = line};
  log->last = &fault->next;
}

static bool is_hidden(const struct request *request, const struct uc_source_loop *loop,
                      const char *path) {
  bool hidden = loop->is_system && !request->wants_system;
  for (size_t i = 0; i < request->hidden.count && !hidden; i++)
    hidden = uc_path_matches(request->hidden.at[i], path + (*path == '/'));
  return hidden;
}

static void choose_rows(struct uc_report *report, const struct uc_records *records,
                        const struct request *request, struct uc_arena *pool) {
  report->rows = uc_arena_take(pool, records->loop_count * sizeof *report->rows);
  const char *path = NULL;
  for (size_t i = 0; i < records->loop_count; i++) {
    const struct uc_source_loop *loop = records->loops[i];
    if (!path || loop->file != records->loops[i - 1]->file)
      path = uc_short_path(loop->file);
    if (is_hidden(request, loop, path))
      report->hidden_count++;
    else
      report->rows[report->row_count++] = (struct uc_row){.loop = loop, .path = path};
  }
}

static void write_report(const struct uc_report *report, const struct request *request) {
  bool to_file = request->page && strcmp(request->page, "-") != 0;
  FILE *out = to_file ? fopen(request->page, "w") : stdout;
  if (!out)
    uc_fatal("cannot write %s: %s", request->page, strerror(errno));
  if (request->page) {
    uc_write_page(out, report);
  } else if (request->wants_json) {
    json_t *json = uc_report_as_json(report);
    json_dumpf(json, out, JSON_INDENT(1) | UC_JSON_DIGITS);
    fputc('\n', out);
    json_decref(json);
  } else {
    uc_write_summary(out, report, request->top);
  }
  uc_finish_output(out, to_file ? request->page : NULL);
}

int main(int argc, char **argv) {
  struct request request = read_options(argc, argv);
  struct uc_arena pool = {0};
  struct uc_report report = {0};
  struct fault_log log = {&pool, &report.faults};
  struct uc_records records =
      uc_read_records((const char *const *)argv + optind, argc - optind, log_fault, &log);
  if (!records.file_count)
    uc_fatal("found no optimization records; build with uclang -O2 -fsave-optimization-record");
  if (!records.loop_count && !report.faults)
    fputs("uclang-report: warning: the records hold no verdict of uclang's; if the code has loops, "
          "check that uclang compiled it, at -O1 or above\n",
          stderr);
  report.file_count = records.file_count;
  choose_rows(&report, &records, &request, &pool);
  uc_suggest_rules(&report, &pool);
  write_report(&report, &request);
  int status = report.faults ? EXIT_FAILURE : EXIT_SUCCESS;
  uc_free_records(&records);
  uc_arena_free(&pool);
  free((void *)request.hidden.at);
  return status;
}
