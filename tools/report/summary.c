/* The report for a terminal: a tally, then the top of each list. Lines start with file:line:column
 * after their figure, which editors and terminals can follow. */
#include "tools/common/list.h"
#include "tools/records/outcomes.h"
#include "tools/report/findings.h"
#include <string.h>

enum { FIGURE_WIDTH = 9, INDENT = FIGURE_WIDTH + 4 };

/* Names come from the user's source, and must not steer the terminal. */
static void write_text(FILE *out, const char *text) {
  for (const unsigned char *c = (const unsigned char *)text; *c; c++)
    fputc(*c < ' ' || *c == '\177' ? '?' : *c, out);
}

static const char *plural(size_t count) { return count == 1 ? "" : "s"; }

static int by_outcome(const void *left, const void *right) {
  const struct uc_verdict *a = *(const struct uc_verdict *const *)left;
  const struct uc_verdict *b = *(const struct uc_verdict *const *)right;
  return a->outcome != b->outcome ? UC_ORDER(a->outcome, b->outcome) : strcmp(a->name, b->name);
}

static void write_outcomes(FILE *out, const struct uc_report *report) {
  const struct uc_verdict **leads =
      (const struct uc_verdict **)uc_allocated(calloc(report->row_count + 1, sizeof(void *)));
  for (size_t i = 0; i < report->row_count; i++)
    leads[i] = report->rows[i].loop->verdict;
  qsort((void *)leads, report->row_count, sizeof(void *), by_outcome);
  for (size_t i = 0, end = 0; i < report->row_count; i = end) {
    while (end < report->row_count && !strcmp(leads[end]->name, leads[i]->name))
      end++;
    fprintf(out, "%s %zu %s", i ? "," : ":", end - i, uc_outcome_words(leads[i]).at);
  }
  free((void *)leads);
}

static void write_tally(FILE *out, const struct uc_report *report) {
  fprintf(out, "%zu loop%s in %zu record file%s", report->row_count, plural(report->row_count),
          report->file_count, plural(report->file_count));
  write_outcomes(out, report);
  fputc('\n', out);
  if (report->hidden_count)
    fprintf(out, "%zu more hidden: in system headers (see --system), or by --hide\n",
            report->hidden_count);
  if (report->heat == UC_SAMPLED)
    fprintf(out, "These loops take %.0f%% of the time, by %zu sample%s\n",
            100 * uc_share_in_loops(report), report->samples, plural(report->samples));
  if (report->heat == UC_COUNTED)
    fprintf(out, "These loops take %.0f%% of the time, by the profile's counts of instructions\n",
            100 * uc_share_in_loops(report));
  if (report->earlier)
    fprintf(out, "Against the earlier build: %zu in both, %zu new, %zu gone\n",
            report->paired_count, report->row_count - report->paired_count,
            report->earlier->row_count - report->paired_count);
}

static void write_place(FILE *out, const struct uc_row *row) {
  write_text(out, row->path);
  fprintf(out, ":%u:%u: ", row->loop->line, row->loop->column);
}

/* Starts a line under a finding. */
static void write_detail(FILE *out, const char *label, const char *text) {
  fprintf(out, "\n%*s", INDENT, label);
  write_text(out, text);
}

static void write_rule(FILE *out, const char *label, const char *policy, const char *rule) {
  write_detail(out, label, policy);
  fputs(": ", out);
  write_text(out, rule);
}

static void write_verdicts(FILE *out, const char *label, const struct uc_row *row) {
  for (const struct uc_verdict *each = row->loop->verdict; each; each = each->next)
    write_detail(out, label, each->message);
}

static void write_suggestion(FILE *out, const struct uc_row *hot) {
  const struct uc_row *row = uc_row_to_change(hot);
  if (!row) {
    write_detail(out, "", "no change is known to help");
    return;
  }
  if (row->suggested_rule)
    write_rule(out, "try: ", row->policy, row->suggested_rule);
  else
    write_detail(out, "try: ", row->suggestion->remedy);
  if (row != hot || !*row->suggestion->by)
    write_detail(out, uc_text_of("line %u: ", row->loop->line).at, row->suggestion->message);
}

static void write_heading(FILE *out, const struct uc_topic *topic,
                          const struct uc_finding *finding) {
  const struct uc_source_loop *loop = finding->row->loop;
  fprintf(out, "  %*s  ", FIGURE_WIDTH, topic->figure ? topic->figure(finding).at : "");
  write_place(out, finding->row);
  write_text(out, *loop->function ? loop->function : finding->verdict->symbol);
  if (topic->score && finding->verdict->units < loop->units)
    fprintf(out, " (in %u of %u translation units)", finding->verdict->units, loop->units);
  else if (loop->units > 1)
    fprintf(out, " (in %u translation units)", loop->units);
}

static void write_finding(FILE *out, enum uc_topic_number topic, const struct uc_finding *finding) {
  const struct uc_row *row = finding->row;
  write_heading(out, &uc_topics[topic], finding);
  if (topic == UC_CHANGED) {
    write_verdicts(out, "was: ", row->earlier);
    write_verdicts(out, "now: ", row);
  } else if (topic == UC_HOTTEST) {
    write_verdicts(out, "", row);
    write_suggestion(out, row);
  } else {
    write_detail(out, "", finding->verdict->message);
  }
  /* The rule answers the leading verdict. Without a remedy, nothing speaks for it. */
  if (uc_topics[topic].wants_rule && row->rule && finding->verdict == row->loop->verdict &&
      (topic == UC_UNMET || uc_read_remedy(finding->verdict, &(enum uc_key){0}, &(uint64_t){0})))
    write_rule(out, "", row->policy, row->rule);
  fputc('\n', out);
}

static void write_topic(FILE *out, const struct uc_report *report, enum uc_topic_number number,
                        size_t top) {
  const struct uc_topic *topic = &uc_topics[number];
  struct uc_findings findings = uc_rank(report, topic);
  fprintf(out, "\n%s", topic->title);
  if (findings.count && topic->measure)
    fprintf(out, " (%s)", topic->measure);
  fputs(findings.count ? ":\n" : ": none\n", out);
  for (size_t i = 0; i < findings.count && i < top; i++)
    write_finding(out, number, &findings.at[i]);
  if (findings.count > top)
    fprintf(out, "%*s... and %zu more\n", INDENT, "", findings.count - top);
  if (findings.cold_count)
    fprintf(out, "%*s(%zu cold loop%s left out)\n", INDENT, "", findings.cold_count,
            plural(findings.cold_count));
  free(findings.at);
}

void uc_write_summary(FILE *out, const struct uc_report *report, size_t top) {
  write_tally(out, report);
  for (enum uc_topic_number topic = 0; topic < UC_TOPIC_COUNT; topic++)
    if (report->earlier ? topic == UC_CHANGED : uc_has_topic(report, topic))
      write_topic(out, report, topic, top);
}

bool uc_write_errors(FILE *out, const struct uc_report *report, enum uc_topic_number topic) {
  struct uc_findings findings = uc_rank(report, &uc_topics[topic]);
  UC_EACH(finding, findings) {
    write_place(out, finding->row);
    if (topic == UC_CHANGED) {
      fputs("error: the outcome changed", out);
    } else {
      fputs("error: request not honoured: ", out);
      write_text(out, finding->verdict->message);
    }
    fputc('\n', out);
  }
  free(findings.at);
  return findings.count;
}
