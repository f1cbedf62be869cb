/* uclang-report: reads the command line and a build's records, and writes one form of the report.
 */
#include "common/support.h"
#include "policy/glob.h"
#include "tools/common/cli.h"
#include "tools/common/directory.h"
#include "tools/report/findings.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_TOP = 10 };

static const char usage[] =
    "usage: uclang-report [OPTION...] [--html FILE | --json] DIR...\n"
    "       uclang-report [OPTION...] [--html FILE | --json] --diff OLD NEW\n"
    "\n"
    "Reports what became of every loop in a build that uclang compiled with\n"
    "  -fsave-optimization-record -foptimization-record-passes=uclang-unroll\n"
    "\n"
    "      --html=FILE           write one self-contained page; - is standard output\n"
    "      --json                print every loop as JSON\n"
    "      --run=COMMAND         sample this workload, and open with the hottest loops\n"
    "      --diff=OLD            list the outcomes that changed since OLD: a build, or saved JSON\n"
    "      --fail-on=unmet       exit with 1 if a pragma or rule was not honoured\n"
    "      --fail-on=changed     exit with 1 if --diff finds a change\n"
    "      --top=N               list N loops under each heading, not 10\n"
    "      --system              include loops in system headers\n"
    "      --hide=GLOB           leave out the files that match, as in .gitignore\n"
    "      --unroll-policy=FILE  write rules for this policy, not the nearest uclang.cfg\n"
    "  -h, --help, --version\n";

struct request {
  const char *page, *workload, *earlier;
  bool wants_json, wants_system;
  bool fails_on[UC_TOPIC_COUNT];
  size_t top;
  struct uc_strings hidden;
};

struct fault_log {
  struct uc_arena *pool;
  struct uc_record_fault **last;
};

static enum uc_topic_number read_condition(const char *word) {
  if (!strcmp(word, "unmet"))
    return UC_UNMET;
  if (!strcmp(word, "changed"))
    return UC_CHANGED;
  uc_misuse("--fail-on must be 'unmet' or 'changed', not '%s'", word);
}

static void check_request(const struct request *request, bool has_build) {
  if (request->page && request->wants_json)
    uc_misuse("give --html or --json, not both");
  if (request->fails_on[UC_CHANGED] && !request->earlier)
    uc_misuse("--fail-on=changed needs --diff");
  if (!has_build)
    uc_misuse(request->earlier ? "name the new build after the old"
                               : "name the directory of a build");
}

static struct request read_options(int argc, char **argv) {
  static const struct option options[] = {{"html", required_argument, NULL, 'p'},
                                          {"json", no_argument, NULL, 'j'},
                                          {"run", required_argument, NULL, 'r'},
                                          {"diff", required_argument, NULL, 'd'},
                                          {"fail-on", required_argument, NULL, 'f'},
                                          {"top", required_argument, NULL, 't'},
                                          {"system", no_argument, NULL, 's'},
                                          {"hide", required_argument, NULL, 'x'},
                                          UC_UNROLL_POLICY_OPTION,
                                          UC_LAST_OPTIONS};
  static const struct uc_syntax syntax = {"uclang-report", usage, "h", options};
  struct request request = {0};
  for (int option; (option = uc_next_option(argc, argv, &syntax)) != -1;)
    switch (option) {
    case 'p':
      request.page = optarg;
      break;
    case 'j':
      request.wants_json = true;
      break;
    case 'r':
      request.workload = optarg;
      break;
    case 'd':
      request.earlier = optarg;
      break;
    case 'f':
      request.fails_on[read_condition(optarg)] = true;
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
  check_request(&request, optind < argc);
  if (!request.top)
    request.top = request.earlier ? SIZE_MAX : DEFAULT_TOP;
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
  report->file_count = records->file_count;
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

/* A check must not pass for want of anything to check. */
static void check_records(const struct uc_records *records, const char *path,
                          const struct request *request) {
  static const char no_verdicts[] = "the records hold no verdict of uclang's; if the code has "
                                    "loops, check that uclang compiled it, at -O1 or above";
  if (!records->file_count)
    uc_fatal("found no optimization records in %s; build with uclang -O2 "
             "-fsave-optimization-record",
             path);
  if (records->loop_count || records->fault_count)
    return;
  if (request->fails_on[UC_UNMET] || request->earlier)
    uc_fatal("%s: %s", path, no_verdicts);
  uc_say("warning: %s", no_verdicts);
}

static struct uc_records read_earlier(const struct request *request, struct fault_log *log) {
  struct uc_records records;
  if (!uc_read_saved_report(request->earlier, &records))
    records = uc_read_records(&request->earlier, 1, log_fault, log);
  check_records(&records, request->earlier, request);
  return records;
}

int main(int argc, char **argv) {
  struct request request = read_options(argc, argv);
  struct uc_arena pool = {0};
  struct uc_report report = {0}, earlier = {0};
  struct fault_log log = {&pool, &report.faults};
  struct uc_records earlier_records = {0};
  struct uc_records records =
      uc_read_records((const char *const *)argv + optind, argc - optind, log_fault, &log);
  check_records(&records, argv[optind], &request);
  choose_rows(&report, &records, &request, &pool);
  uc_suggest_rules(&report, &pool);
  if (request.earlier) {
    earlier_records = read_earlier(&request, &log);
    choose_rows(&earlier, &earlier_records, &request, &pool);
    uc_compare(&report, &earlier);
    if (!report.paired_count)
      uc_fatal("the two builds have no loop in common");
  }
  if (request.workload)
    uc_sample_heat(&report, request.workload);
  else
    uc_count_heat(&report, records.counts);
  write_report(&report, &request);
  bool has_failed = report.faults;
  for (enum uc_topic_number topic = 0; topic < UC_TOPIC_COUNT; topic++)
    has_failed |= request.fails_on[topic] && uc_write_errors(stderr, &report, topic);
  uc_free_records(&earlier_records);
  uc_free_records(&records);
  uc_arena_free(&pool);
  free((void *)request.hidden.at);
  return has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
