/* The source that the page shows. Only the lines around loops go in, so that its size follows the
 * number of loops. */
#include "tools/common/file.h"
#include "tools/report/report.h"
#include <stdlib.h>
#include <string.h>

/* The limits that uclang-report(1) states. */
enum { LINES_BEFORE = 12, LINES_AFTER = 40, LONGEST_LINE = 400, LARGEST_FILE = 256 << 20 };

/* As for clang, a line ends with \n, \r\n or \r. */
static const char *end_of_line(const char *at, const char *end, const char **next) {
  while (at < end && *at != '\n' && *at != '\r')
    at++;
  *next = at + (at[0] == '\r' && at[1] == '\n' ? 2 : 1);
  return at;
}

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
  static const char mark[] = "\xEF\xBB\xBF";
  const char *at = file->bytes, *end = at + file->size;
  at += strncmp(at, mark, strlen(mark)) ? 0 : strlen(mark);
  json_t *runs = json_array(), *lines = NULL;
  for (json_int_t number = 1; at < end; number++) {
    const char *line = at, *line_end = end_of_line(line, end, &at);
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
  const char *failure = uc_load_file(row->loop->file, LARGEST_FILE, &file);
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
  const struct uc_row *end = report->rows + report->row_count;
  for (const struct uc_row *row = report->rows, *stop = row; row < end; row = stop) {
    while (stop < end && !strcmp(stop->loop->file, row->loop->file))
      stop++;
    json_array_append_new(files, excerpt(row, stop));
  }
  return files;
}
