/* A pragma is a scope and then settings, written key(value), with or without commas between. */
#include "policy/pragma.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *const scope_words[] = {
    [UC_PRAGMA_FILE] = "file",         [UC_PRAGMA_PUSH] = "push", [UC_PRAGMA_POP] = "pop",
    [UC_PRAGMA_FUNCTION] = "function", [UC_PRAGMA_LOOP] = "loop", NULL};

struct parser {
  const char *text;
  size_t at;
  struct uc_setting origin;
  struct uc_pragma *pragma;
  struct uc_pragma_error *error;
};

static bool fail(struct parser *parser, size_t offset, struct uc_text message) {
  *parser->error = (struct uc_pragma_error){offset, message};
  return false;
}

static char peek(struct parser *parser) {
  parser->at += strspn(parser->text + parser->at, " \t");
  return parser->text[parser->at];
}

static bool is_word_character(char c) { return isalnum((unsigned char)c) || c == '_'; }

static struct uc_text slice(const struct parser *parser, size_t begin, size_t end) {
  const size_t most = sizeof(struct uc_text) - 1;
  return uc_text_of("%.*s", (int)(end - begin < most ? end - begin : most), parser->text + begin);
}

static struct uc_text read_word(struct parser *parser) {
  const size_t begin = parser->at;
  while (is_word_character(parser->text[parser->at]))
    parser->at++;
  return slice(parser, begin, parser->at);
}

static int find_scope(const char *word) {
  for (int kind = 0; scope_words[kind]; kind++)
    if (!strcmp(word, scope_words[kind]))
      return kind;
  return -1;
}

static bool read_scope(struct parser *parser) {
  peek(parser);
  const size_t begin = parser->at;
  const struct uc_text word = read_word(parser);
  const int kind = find_scope(word.at);
  if (kind >= 0) {
    parser->pragma->kind = kind;
    parser->origin.layer = kind == UC_PRAGMA_LOOP ? UC_LOOP_PRAGMA : UC_SCOPE_PRAGMA;
    return true;
  }
  const char *nearest = word.at[0] ? uc_nearest_word(word.at, false, scope_words) : NULL;
  if (nearest)
    return fail(parser, begin,
                uc_text_of("unknown scope '%s'; did you mean '%s'?", word.at, nearest));
  return fail(parser, begin, uc_text_of("expected 'loop', 'function', 'file', 'push' or 'pop'"));
}

/* Steps over one character, a whole quoted literal, or a whole number with digit separators. */
static void step(struct parser *parser) {
  const char *text = parser->text;
  const bool starts_word = parser->at == 0 || !is_word_character(text[parser->at - 1]);
  const char first = text[parser->at++];
  if (starts_word && isdigit((unsigned char)first)) {
    while (is_word_character(text[parser->at]) || text[parser->at] == '\'')
      parser->at++;
  } else if (first == '"' || first == '\'') {
    while (text[parser->at] && text[parser->at] != first)
      parser->at += text[parser->at] == '\\' && text[parser->at + 1] ? 2 : 1;
    parser->at += text[parser->at] != '\0';
  }
}

/* Moves to the first of the characters in `ends` that stands outside parentheses. */
static bool find_end(struct parser *parser, const char *ends) {
  for (size_t depth = 0; parser->text[parser->at]; step(parser)) {
    const char c = parser->text[parser->at];
    if (depth == 0 && strchr(ends, c))
      return true;
    depth += (c == '(') - (c == ')');
  }
  return false;
}

/* A mode may be quoted, as in a policy file. */
static bool read_mode(const char *word, uint64_t *value) {
  const size_t length = strlen(word);
  if (length >= 2 && word[0] == '"' && word[length - 1] == '"')
    return uc_parse_value(UC_UNROLL, uc_text_of("%.*s", (int)length - 2, word + 1).at, value);
  return uc_parse_value(UC_UNROLL, word, value);
}

/* A flag is a number too: <stdbool.h> turns true into 1. */
static bool read_value(struct parser *parser, struct uc_expression span) {
  const enum uc_key key = span.key;
  const size_t begin = span.begin, end = span.end;
  const struct uc_text word = slice(parser, begin, end);
  struct uc_pragma *pragma = parser->pragma;
  uint64_t *value = &pragma->settings.at[key].value;
  if (uc_schema[key].type == UC_TYPE_MODE)
    return read_mode(word.at, value);
  if (uc_parse_value(UC_PARTIAL, word.at, value))
    return uc_schema[key].type == UC_TYPE_BOOL;
  if (begin == end || span.index == UC_MOST_SIZES || word.at[0] == '"')
    return false;
  char *rest;
  const uint64_t number = strtoull(word.at, &rest, 0);
  if (isdigit((unsigned char)word.at[0]) && (size_t)(rest - word.at) == end - begin)
    return uc_set_number(key, value, span.index, number);
  pragma->expressions[pragma->expression_count++] = span;
  return true;
}

/* Reads from after the opening parenthesis to after the closing one. */
static bool read_values(struct parser *parser, enum uc_key key) {
  const char *ends = uc_schema[key].type == UC_TYPE_SIZES ? ",)" : ")";
  for (unsigned index = 0;; index++) {
    peek(parser);
    const size_t begin = parser->at;
    if (!find_end(parser, ends))
      return fail(parser, parser->at,
                  uc_text_of("expected ')' after the value of '%s'", uc_schema[key].name));
    size_t end = parser->at;
    while (end > begin && isblank((unsigned char)parser->text[end - 1]))
      end--;
    if (!read_value(parser, (struct uc_expression){key, begin, end, index}))
      return fail(parser, begin, uc_expectation(key));
    if (parser->text[parser->at++] == ')')
      return true;
  }
}

static bool read_setting(struct parser *parser) {
  const size_t start = parser->at;
  const struct uc_text name = read_word(parser);
  if (!name.at[0])
    return fail(parser, start, uc_text_of("expected a setting, such as 'count(4)'"));
  const enum uc_key key = uc_find_key(name.at);
  if (key == UC_KEY_COUNT)
    return fail(parser, start, uc_unknown_key(name.at, NULL));
  struct uc_settings *settings = &parser->pragma->settings;
  if (uc_is_set(settings, key))
    return fail(parser, start, uc_text_of("'%s' is set twice", name.at));
  if (peek(parser) != '(')
    return fail(parser, parser->at, uc_text_of("expected '(' after '%s'", name.at));
  parser->at++;
  settings->at[key] = parser->origin;
  if (!read_values(parser, key))
    return false;
  const char *contradiction = uc_contradiction(settings);
  return !contradiction || fail(parser, start, uc_text_of("%s", contradiction));
}

bool uc_pragma_parse(const char *text, const char *file, unsigned line, struct uc_pragma *pragma,
                     struct uc_pragma_error *error) {
  *pragma = (struct uc_pragma){0};
  struct parser parser = {text, 0, {.file = file, .line = line}, pragma, error};
  if (!read_scope(&parser))
    return false;
  if (pragma->kind == UC_PRAGMA_POP)
    return !peek(&parser) || fail(&parser, parser.at, uc_text_of("'pop' takes no settings"));
  do {
    peek(&parser);
    if (!read_setting(&parser))
      return false;
    parser.at += peek(&parser) == ',';
  } while (peek(&parser));
  return true;
}

bool uc_pragma_reserves(const char *word, const char *key) {
  uint64_t mode;
  if (key)
    return uc_find_key(key) == UC_UNROLL && uc_parse_value(UC_UNROLL, word, &mode);
  return find_scope(word) >= 0 || uc_find_key(word) != UC_KEY_COUNT;
}

static bool is_option(const char *option, size_t length, const char *name) {
  const size_t prefix = strncmp(option, "-f", 2) ? 0 : 2;
  return length == prefix + strlen(name) && !strncmp(option + prefix, name, length - prefix);
}

enum uc_gcc_unrolling uc_gcc_read_options(const char *options, struct uc_text *others) {
  *others = (struct uc_text){""};
  enum uc_gcc_unrolling unrolling = UC_GCC_SILENT;
  do {
    const size_t length = strcspn(options, ",");
    if (is_option(options, length, "unroll-loops"))
      unrolling = UC_GCC_UNROLL;
    else if (is_option(options, length, "no-unroll-loops"))
      unrolling = UC_GCC_NO_UNROLL;
    else
      *others =
          uc_text_of("%s%s\"%.*s\"", others->at, others->at[0] ? ", " : "", (int)length, options);
    options += length;
  } while (*options++);
  return unrolling;
}

struct uc_settings uc_gcc_settings(enum uc_gcc_unrolling unrolling, const char *file,
                                   unsigned line) {
  struct uc_settings settings = {0};
  struct uc_setting setting = {.layer = UC_SCOPE_PRAGMA, .value = true, .file = file, .line = line};
  if (unrolling == UC_GCC_UNROLL)
    settings.at[UC_PARTIAL] = settings.at[UC_RUNTIME] = setting;
  setting.value = unrolling == UC_GCC_UNROLL ? UC_UNROLL_AUTO : UC_UNROLL_OFF;
  if (unrolling != UC_GCC_SILENT)
    settings.at[UC_UNROLL] = setting;
  return settings;
}
