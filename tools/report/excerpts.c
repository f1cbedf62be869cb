/* The source that the page shows. Only the lines around loops go in, so that its size follows the
 * number of loops. */
#include "tools/common/file.h"
#include "tools/report/source.h"
#include <stdlib.h>
#include <string.h>

/* The limits that uclang-report(1) states. */
enum { LINES_BEFORE = 12, LINES_AFTER = 40, LONGEST_LINE = 400 };

static json_t *line_as_json(const char *line, size_t length) {
  if (length <= LONGEST_LINE)
    return uc_json_text(line, length);
  json_t *start = uc_json_text(line, LONGEST_LINE);
  json_t *shortened = json_sprintf("%s ...", json_string_value(start));
  json_decref(start);
  return shortened;
}

/* Runs of lines, each {"first": number, "lines": [...]}, around the loops from `row` to `stop`. */
static json_t *runs_of(const struct uc_file *file, const struct uc_row *row,
                       const struct uc_row *stop) {
  const char *at = uc_after_byte_order_mark(file->bytes), *end = file->bytes + file->size;
  json_t *runs = json_array(), *lines = NULL;
  for (json_int_t number = 1; at < end; number++) {
    const char *line = at, *line_end = uc_end_of_line(line, end, &at);
    while (row < stop && number - LINES_AFTER > row->loop->line)
      row++;
    if (row == stop)
      break;
    if (number + LINES_BEFORE < row->loop->line) {
      lines = NULL;
      continue;
    }
    if (!lines) {
      lines = json_array();
      json_array_append_new(runs, json_pack("{sI so}", "first", number, "lines", lines));
    }
    json_array_append_new(lines, line_as_json(line, line_end - line));
  }
  return runs;
}

static json_t *excerpt(const struct uc_row *row, const struct uc_row *stop) {
  struct uc_file file;
  json_t *path = uc_json_text(row->path, strlen(row->path));
  const char *failure = uc_load_file(row->loop->file, UC_LARGEST_SOURCE, &file);
  if (failure)
    return json_pack("{so ss s[]}", "file", path, "failure", failure, "runs");
  bool has_changed = false;
  for (const struct uc_row *each = row; each < stop; each++)
    has_changed |= file.changed_at > each->loop->recorded_at;
  json_t *runs = runs_of(&file, row, stop);
  free(file.bytes);
  return json_pack("{so sb so}", "file", path, "changed", has_changed, "runs", runs);
}

json_t *uc_source_excerpts(const struct uc_report *report) {
  json_t *files = json_array();
  for (struct uc_row *row = report->rows, *stop; row < report->rows + report->row_count;
       row = stop) {
    stop = uc_end_of_file(report, row);
    json_array_append_new(files, excerpt(row, stop));
  }
  return files;
}
