/* Makes the text of a policy file safe to hand to libconfig.
 *
 * libconfig 1.5 rejects some clean files, silently misreads some faulty ones, and says only "syntax
 * error" of the rest. So the text is first normalized, and then walked token by token to refuse,
 * with a cause, what would be misread: an unclosed string or comment, a number that wraps, strings
 * joined for want of a comma, @include, and sizes at which libconfig takes quadratic time. */
#include "policy/screen.h"
#include <stdlib.h>
#include <string.h>

/* The most bytes of the user's text that a message repeats. */
enum { LONGEST_QUOTE = 60 };

enum token { START, OPEN, CLOSE, COMMA, SEMICOLON, EQUALS, NAME, SCALAR, STRING };

struct bracket {
  char opener;
  unsigned line, keys;
};

struct screen {
  char *at;
  unsigned line;
  enum token last;
  unsigned last_line;
  const char *key; /* The name that the current value is given to. */
  int key_length;
  struct bracket open[UC_MAX_NESTING + 1]; /* The file itself is the outermost group. */
  int depth;
  struct uc_fault *fault;
};

static bool fail(struct screen *screen, unsigned line, struct uc_text message) {
  *screen->fault = (struct uc_fault){line, message};
  return false;
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '-' ||
         c == '+' || c == '.' || c == '*';
}

/* Drops a byte order mark, ends every line with \n, the last one too. */
static char *normalize(struct uc_arena *pool, const char *text, size_t size) {
  static const char mark[] = "\xEF\xBB\xBF";
  size_t skipped = size >= strlen(mark) && !memcmp(text, mark, strlen(mark)) ? strlen(mark) : 0;
  char *copy = uc_arena_take(pool, size + sizeof "\n");
  *(char *)mempcpy(copy, text + skipped, size - skipped) = '\n';
  for (char *c = copy; (c = strchr(c, '\r')); c++)
    *c = c[1] == '\n' ? ' ' : '\n';
  return copy;
}

static bool skip_block_comment(struct screen *screen) {
  unsigned first_line = screen->line;
  for (screen->at += 2; strncmp(screen->at, "*/", 2) != 0; screen->at++) {
    /* A blank before it tells the start of a comment from a glob in a rule that is commented out.
     */
    if (!*screen->at || (strchr(" \t\n", screen->at[-1]) && !strncmp(screen->at, "/*", 2)))
      return fail(screen, first_line, uc_text_of("this comment is not closed with */"));
    screen->line += *screen->at == '\n';
  }
  screen->at += 2;
  return true;
}

static bool skip_blanks_and_comments(struct screen *screen) {
  for (;;) {
    char c = *screen->at;
    if (c == ' ' || c == '\t' || c == '\n' || c == '\f') {
      screen->line += c == '\n';
      screen->at++;
    } else if (c == '#' || (c == '/' && screen->at[1] == '/')) {
      screen->at = strchrnul(screen->at, '\n');
    } else if (c != '/' || screen->at[1] != '*') {
      return true;
    } else if (!skip_block_comment(screen)) {
      return false;
    }
  }
}

static bool within_limit(struct screen *screen, const char *start) {
  return screen->at - start <= UC_MAX_TOKEN_SIZE ||
         fail(screen, screen->line,
              uc_text_of("a name or string is longer than the limit of %d bytes",
                         UC_MAX_TOKEN_SIZE));
}

static bool read_string(struct screen *screen) {
  const char *start = ++screen->at;
  for (; *screen->at != '"'; screen->at++) {
    bool escaped = *screen->at == '\\';
    screen->at += escaped;
    if (escaped && strchr("fnrtxX", *screen->at))
      return fail(screen, screen->line,
                  uc_text_of("'\\%c' is an escape for a control character; separate directories "
                             "with '/'",
                             *screen->at));
    if (*screen->at == '\n')
      return fail(screen, screen->line, uc_text_of("this string is not closed on its line"));
  }
  bool fits = within_limit(screen, start);
  screen->at++;
  return fits;
}

/* The message for a value that is no value of any key. */
static bool refuse_value(struct screen *screen, const char *start, const char *cause) {
  int length = screen->at - start < LONGEST_QUOTE ? (int)(screen->at - start) : LONGEST_QUOTE;
  enum uc_key key = uc_find_key(uc_text_of("%.*s", screen->key_length, screen->key).at);
  if (key != UC_KEY_COUNT)
    return fail(screen, screen->line,
                uc_text_of("%s, not %.*s", uc_expectation(key).at, length, start));
  return fail(screen, screen->line, uc_text_of("%.*s %s", length, start, cause));
}

/* libconfig 1.7 would read 010 as 8, and refuse 09. Blanks take the place of the zeros. */
static void drop_leading_zeros(char *number) {
  char *digit = number + !is_digit(*number);
  for (; digit[0] == '0' && is_digit(digit[1]); digit++) {
    *digit = *number;
    *number++ = ' ';
  }
}

static bool check_number(struct screen *screen, char *start) {
  char *end;
  bool hexadecimal = start[0] == '0' && (start[1] == 'x' || start[1] == 'X');
  long long value = strtoll(start, &end, hexadecimal ? 16 : 10);
  if (end + strspn(end, "L") != screen->at)
    return refuse_value(screen, start, "is no whole number; text goes in double quotes");
  if (value < INT32_MIN || value > INT32_MAX)
    return refuse_value(screen, start, "is out of range");
  drop_leading_zeros(start);
  return true;
}

static bool read_word(struct screen *screen, bool is_value, enum token *token) {
  char *start = screen->at;
  while (is_word_character(*screen->at))
    screen->at++;
  int length = (int)(screen->at - start);
  *token = is_value ? SCALAR : NAME;
  if (!within_limit(screen, start))
    return false;
  if (!is_value) {
    screen->key = start;
    screen->key_length = length < LONGEST_QUOTE ? length : LONGEST_QUOTE;
    return ++screen->open[screen->depth].keys <= UC_MAX_GROUP_KEYS ||
           fail(screen, screen->line,
                uc_text_of("a group has more than the limit of %d keys", UC_MAX_GROUP_KEYS));
  }
  if (is_digit(*start) || *start == '-' || *start == '+')
    return check_number(screen, start);
  if ((length == 4 && !strncasecmp(start, "true", 4)) ||
      (length == 5 && !strncasecmp(start, "false", 5)))
    return true;
  if (screen->last != EQUALS && strchr("=:", screen->at[strspn(screen->at, " \t")]))
    return fail(screen, screen->line, uc_text_of("a rule goes in braces: { key = value; }"));
  return refuse_value(screen, start, "needs double quotes");
}

static bool open_bracket(struct screen *screen) {
  if (screen->depth == UC_MAX_NESTING)
    return fail(screen, screen->line,
                uc_text_of("brackets are nested deeper than the limit of %d", UC_MAX_NESTING));
  if (*screen->at == '{' && screen->open[screen->depth].opener == '[')
    return fail(screen, screen->line, uc_text_of("a list of rules goes in ( ), not in [ ]"));
  screen->open[++screen->depth] = (struct bracket){*screen->at++, screen->line, 0};
  return true;
}

static bool close_bracket(struct screen *screen) {
  char closer = *screen->at++;
  const struct bracket *open = &screen->open[screen->depth];
  if (!screen->depth)
    return fail(screen, screen->line, uc_text_of("this '%c' closes nothing", closer));
  if (closer != strchr("()[]{}", open->opener)[1])
    return fail(screen, screen->line,
                uc_text_of("found '%c' where the '%c' on line %u is still open", closer,
                           open->opener, open->line));
  if (screen->last == COMMA && closer != '}')
    return fail(screen, screen->last_line,
                uc_text_of("a comma may not follow the last item before '%c'", closer));
  screen->depth--;
  return true;
}

static bool refuse_character(struct screen *screen) {
  unsigned char c = (unsigned char)*screen->at;
  if (!strncmp(screen->at, "@include", strlen("@include")))
    return fail(screen, screen->line,
                uc_text_of("@include is not supported; put shared settings in a uclang.cfg further "
                           "up and write 'inherit = true;'"));
  if (c == '\'')
    return fail(screen, screen->line, uc_text_of("strings go in double quotes"));
  if (c < ' ' || c > '~')
    return fail(screen, screen->line,
                uc_text_of("unexpected byte 0x%02X; outside strings and comments write plain "
                           "ASCII, with straight quotes and ordinary spaces",
                           c));
  return fail(screen, screen->line, uc_text_of("unexpected '%c'", c));
}

static bool read_token(struct screen *screen, bool wants_value, enum token *token) {
  switch (*screen->at) {
  case '"':
    *token = STRING;
    return read_string(screen);
  case '(':
  case '[':
  case '{':
    *token = OPEN;
    return open_bracket(screen);
  case ')':
  case ']':
  case '}':
    *token = CLOSE;
    return close_bracket(screen);
  case ',':
  case ';':
    *token = *screen->at++ == ',' ? COMMA : SEMICOLON;
    return true;
  case '=':
  case ':':
    *token = EQUALS;
    screen->at++;
    return true;
  default:
    return is_word_character(*screen->at) ? read_word(screen, wants_value, token)
                                          : refuse_character(screen);
  }
}

static bool check_order(struct screen *screen, enum token token, bool in_list) {
  bool starts_value = token == OPEN || token == SCALAR || token == STRING;
  bool after_value = screen->last == CLOSE || screen->last == SCALAR || screen->last == STRING;
  unsigned line = screen->last_line;
  if (screen->last == EQUALS && !starts_value)
    return fail(screen, line, uc_text_of("'%.*s' has no value", screen->key_length, screen->key));
  if (in_list && after_value && (starts_value || token == SEMICOLON))
    return fail(screen, line, uc_text_of("expected ',' between the items of a list"));
  if (!in_list && starts_value && screen->last != EQUALS)
    return fail(screen, screen->line,
                uc_text_of(after_value || screen->last == COMMA
                               ? "expected a key; several values go in [ ], with commas"
                               : "expected a key, which is written without quotes or brackets"));
  return true;
}

static bool check_tokens(struct screen *screen) {
  for (;;) {
    if (!skip_blanks_and_comments(screen))
      return false;
    if (screen->last == NAME && *screen->at != '=' && *screen->at != ':')
      return fail(screen, screen->last_line,
                  uc_text_of("expected '=' after '%.*s'", screen->key_length, screen->key));
    const struct bracket *open = &screen->open[screen->depth];
    if (!*screen->at)
      return screen->depth
                 ? fail(screen, open->line, uc_text_of("this '%c' is not closed", open->opener))
                 : check_order(screen, SEMICOLON, false);
    bool in_list = open->opener != '{';
    enum token token = START;
    if (!read_token(screen, in_list || screen->last == EQUALS, &token) ||
        !check_order(screen, token, in_list))
      return false;
    screen->last = token;
    screen->last_line = screen->line;
  }
}

const char *uc_screen(struct uc_arena *pool, const char *text, size_t size,
                      struct uc_fault *fault) {
  struct screen screen = {.line = 1, .key = "", .open = {{.opener = '{'}}, .fault = fault};
  if (size > UC_MAX_FILE_SIZE) {
    fail(&screen, 0, uc_text_of("the policy is larger than the limit of %d MiB", UC_MAX_FILE_MIB));
    return NULL;
  }
  if (memchr(text, '\0', size)) {
    fail(&screen, 0, uc_text_of("the policy holds NUL bytes, as UTF-16 does; save it as UTF-8"));
    return NULL;
  }
  const char *copy = screen.at = normalize(pool, text, size);
  return check_tokens(&screen) ? copy : NULL;
}
