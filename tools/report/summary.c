/* The report for a terminal: a tally, then the top of each list. Lines start with file:line:column
 * after their figure, which editors and terminals can follow. */
#include "tools/report/findings.h"
#include <stdlib.h>

enum { FIGURE_WIDTH = 9, INDENT = FIGURE_WIDTH + 4 };

/* Names come from the user's source, and must not steer the terminal. */
static void write_text(FILE *out, const char *text) {
  for (const unsigned char *c = (const unsigned char *)text; *c; c++)
    fputc(*c < ' ' || *c == '\177' ? '?' : *c, out);
}

static const char *plural(size_t count) { return count == 1 ? "" : "s"; }

static void write_tally(FILE *out, const struct uc_report *report) {
  static const char *const words[UC_OUTCOME_COUNT] = {
      [UC_OUTCOME_COMPLETE] = "unrolled completely",
      [UC_OUTCOME_PARTIAL] = "unrolled partially",
      [UC_OUTCOME_RUN_TIME] = "unrolled at run time",
      [UC_OUTCOME_PEELED] = "peeled",
      [UC_OUTCOME_VECTORIZED] = "vectorized",
      [UC_OUTCOME_KEPT] = "kept",
      [UC_OUTCOME_REMOVED] = "removed",
      [UC_OUTCOME_LEFT_TO_LINKER] = "left to the linker",
  };
  size_t tally[UC_OUTCOME_COUNT] = {0};
  for (size_t i = 0; i < report->row_count; i++)
    tally[report->rows[i].loop->verdict->outcome]++;
  fprintf(out, "%zu loop%s in %zu record file%s", report->row_count, plural(report->row_count),
          report->file_count, plural(report->file_count));
  const char *separator = ": ";
  for (int outcome = 0; outcome < UC_OUTCOME_COUNT; outcome++)
    if (tally[outcome]) {
      fprintf(out, "%s%zu %s", separator, tally[outcome], words[outcome]);
      separator = ", ";
    }
  fputc('\n', out);
  if (report->hidden_count)
    fprintf(out, "%zu more hidden: in system headers (see --system), or by --hide\n",
            report->hidden_count);
}

static void write_finding(FILE *out, const struct uc_topic *topic,
                          const struct uc_finding *finding) {
  const struct uc_row *row = finding->row;
  const struct uc_source_loop *loop = row->loop;
  fprintf(out, "  %*s  ", FIGURE_WIDTH, topic->figure ? topic->figure(finding->verdict).at : "");
  write_text(out, row->path);
  fprintf(out, ":%u:%u: ", loop->line, loop->column);
  write_text(out, *loop->function ? loop->function : finding->verdict->symbol);
  if (finding->verdict->units < loop->units)
    fprintf(out, " (in %u of %u translation units)", finding->verdict->units, loop->units);
  else if (loop->units > 1)
    fprintf(out, " (in %u translation units)", loop->units);
  fprintf(out, "\n%*s", INDENT, "");
  write_text(out, finding->verdict->message);
  /* The rule answers the leading verdict. */
  if (topic->wants_rule && row->rule && finding->verdict == loop->verdict) {
    fprintf(out, "\n%*s", INDENT, "");
    write_text(out, row->policy);
    fputs(": ", out);
    write_text(out, row->rule);
  }
  fputc('\n', out);
}

static void write_topic(FILE *out, const struct uc_report *report, const struct uc_topic *topic,
                        size_t top) {
  size_t count;
  struct uc_finding *findings = uc_rank(report, topic, &count);
  fprintf(out, "\n%s", topic->title);
  if (count && topic->measure)
    fprintf(out, " (%s)", topic->measure);
  fputs(count ? ":\n" : ": none\n", out);
  for (size_t i = 0; i < count && i < top; i++)
    write_finding(out, topic, &findings[i]);
  if (count > top)
    fprintf(out, "%*s... and %zu more\n", INDENT, "", count - top);
  free(findings);
}

void uc_write_summary(FILE *out, const struct uc_report *report, size_t top) {
  write_tally(out, report);
  for (const struct uc_topic *topic = uc_topics; topic->key; topic++)
    write_topic(out, report, topic, top);
}
