/* Records say where a loop starts, but not where it ends. That takes no parser: brackets,
 * semicolons and a few keywords bound a statement, and a macro's call reads like one. */
#include "tools/report/source.h"
#include "tools/common/file.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *uc_after_byte_order_mark(const char *text) {
  static const char mark[] = "\xEF\xBB\xBF";
  return strncmp(text, mark, strlen(mark)) ? text : text + strlen(mark);
}

/* As for clang, a line ends with \n, \r\n or \r. */
const char *uc_end_of_line(const char *at, const char *end, const char **next) {
  while (at < end && *at != '\n' && *at != '\r')
    at++;
  *next = at + (at[0] == '\r' && at[1] == '\n' ? 2 : 1);
  return at;
}

struct uc_row *uc_end_of_file(const struct uc_report *report, struct uc_row *row) {
  struct uc_row *stop = row;
  while (stop < report->rows + report->row_count && !strcmp(stop->loop->file, row->loop->file))
    stop++;
  return stop;
}

/* Reads text that ends with a NUL. */
struct scanner {
  const char *token, *token_end; /* The next one; empty at the end of the text. */
  const char *taken;             /* The end of the one before. */
};

/* The first of `stops` that no backslash escapes. */
static const char *find_unescaped(const char *at, const char *stops) {
  while (*at && !strchr(stops, *at))
    at += *at != '\\' || !at[1] ? 1 : at[1] == '\r' && at[2] == '\n' ? 3 : 2;
  return at;
}

/* Comments and directives count as space. */
static const char *skip_space(const char *at) {
  for (;;) {
    at += strspn(at, " \t\r\n\f\v\\");
    const char *close = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
    if (close)
      at = close + 2;
    else if (at[0] == '#' || (at[0] == '/' && at[1] == '/'))
      at = find_unescaped(at, "\r\n");
    else
      return at;
  }
}

static const char *end_of_token(const char *token) {
  const char *at = token;
  if (*token == '"' || *token == '\'') {
    at = find_unescaped(token + 1, (char[]){*token, '\r', '\n', '\0'});
    return at + (*at == *token);
  }
  while (isalnum((unsigned char)*at) || *at == '_' ||
         (*at == '\'' && isdigit((unsigned char)*token)))
    at++;
  return at == token && *at ? at + 1 : at;
}

static void advance(struct scanner *scanner) {
  scanner->taken = scanner->token_end;
  scanner->token = skip_space(scanner->token_end);
  scanner->token_end = end_of_token(scanner->token);
}

static bool accept(struct scanner *scanner, const char *word) {
  bool is_next = (size_t)(scanner->token_end - scanner->token) == strlen(word) &&
                 !strncmp(scanner->token, word, strlen(word));
  if (is_next)
    advance(scanner);
  return is_next;
}

/* Skips a token, or a pair of brackets with all between them. */
static void skip_group(struct scanner *scanner) {
  for (long depth = 0; *scanner->token;) {
    depth += (strchr("([{", *scanner->token) != NULL) - (strchr(")]}", *scanner->token) != NULL);
    advance(scanner);
    if (depth <= 0)
      return;
  }
}

static void skip_statement(struct scanner *scanner) {
  while (accept(scanner, "for") || accept(scanner, "while") || accept(scanner, "switch"))
    skip_group(scanner);
  if (accept(scanner, "if")) {
    accept(scanner, "constexpr");
    skip_group(scanner);
    skip_statement(scanner);
    if (accept(scanner, "else"))
      skip_statement(scanner);
    return;
  }
  if (accept(scanner, "do"))
    skip_statement(scanner);
  for (char last = 0; last != ';' && last != '{' && (last = *scanner->token) && last != '}';)
    skip_group(scanner);
}

/* The line breaks in the statement at `start`. */
static unsigned breaks_in_statement(const char *start) {
  struct scanner scanner = {.token_end = start};
  advance(&scanner);
  skip_statement(&scanner);
  unsigned breaks = 0;
  while (uc_end_of_line(start, scanner.taken, &start) < scanner.taken)
    breaks++;
  return breaks;
}

static void measure_loops(const struct uc_file *file, struct uc_row *row,
                          const struct uc_row *stop) {
  const char *at = file->bytes, *end = at + file->size;
  for (unsigned number = 1; at < end && row < stop; number++) {
    const char *line = at, *line_end = uc_end_of_line(line, end, &at);
    for (; row < stop && row->loop->line <= number; row++) {
      const struct uc_source_loop *loop = row->loop;
      /* A loop without a position is made of gotos, and is no statement. */
      if (*loop->position && file->changed_at <= loop->recorded_at && loop->line == number &&
          loop->column && loop->column <= line_end - line)
        row->last_line = number + breaks_in_statement(line + loop->column - 1);
    }
  }
}

void uc_find_last_lines(struct uc_report *report) {
  for (struct uc_row *row = report->rows, *stop; row < report->rows + report->row_count;
       row = stop) {
    stop = uc_end_of_file(report, row);
    struct uc_file file;
    if (uc_load_file(row->loop->file, UC_LARGEST_SOURCE, &file))
      continue;
    measure_loops(&file, row, stop);
    free(file.bytes);
  }
}
