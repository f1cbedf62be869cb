/* Names and values of settings as users write them, for policy files and pragmas alike. */
#include "policy/values.h"
#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Longer than any word of the language; a longer name is close to none of them. */
enum { LONGEST_WORD = 40 };

static const char *const mode_words[] = {
    [UC_UNROLL_AUTO] = "auto", [UC_UNROLL_FULL] = "full", [UC_UNROLL_OFF] = "off"};
static const char *const bool_words[] = {"false", "true"};

struct uc_text uc_text_of(const char *format, ...) {
  struct uc_text text;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text.at, sizeof text.at, format, arguments);
  va_end(arguments);
  return text;
}

enum uc_key uc_find_key(const char *name) {
  int key = 0;
  while (key < UC_KEY_COUNT && strcmp(uc_schema[key].name, name) != 0)
    key++;
  return key;
}

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

/* Insertions, deletions, changes and swaps of neighbours that turn `typed` into `word`. */
static size_t edit_distance(const char *typed, const char *word) {
  size_t rows = strlen(typed), columns = strlen(word), cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
  if (rows > LONGEST_WORD || columns > LONGEST_WORD)
    return SIZE_MAX;
  for (size_t i = 0; i <= rows; i++)
    for (size_t j = 0; j <= columns; j++) {
      if (!i || !j) {
        cost[i][j] = i + j;
        continue;
      }
      bool changed = tolower((unsigned char)typed[i - 1]) != word[j - 1];
      cost[i][j] =
          smaller(cost[i - 1][j - 1] + changed, smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
      if (i > 1 && j > 1 && typed[i - 1] == word[j - 2] && typed[i - 2] == word[j - 1])
        cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  return cost[rows][columns];
}

struct guess {
  const char *word;
  size_t distance;
};

/* A word is close if a third of the name or less is mistyped, or the name is a part of it. */
static void consider(struct guess *best, const char *name, const char *word) {
  size_t distance = edit_distance(name, word), length = strlen(name);
  bool close = distance <= (length + 2) / 3 || (length >= 4 && strcasestr(word, name));
  if (close && distance < best->distance)
    *best = (struct guess){word, distance};
}

const char *uc_nearest_word(const char *name, bool with_keys, const char *const *others) {
  struct guess best = {NULL, SIZE_MAX};
  for (int key = 0; with_keys && key < UC_KEY_COUNT; key++)
    consider(&best, name, uc_schema[key].name);
  for (; others && *others; others++)
    consider(&best, name, *others);
  return best.word;
}

struct uc_text uc_unknown_key(const char *name, const char *const *others) {
  const char *nearest = uc_nearest_word(name, true, others);
  if (nearest)
    return uc_text_of("unknown key '%s'; did you mean '%s'?", name, nearest);
  return uc_text_of("unknown key '%.80s'; uclang.cfg(5) lists the keys", name);
}

/* LLVM's vectorizer silently ignores any other interleave count. */
static bool wants_power_of_two(enum uc_key key) { return key == UC_INTERLEAVE; }

static bool in_range(enum uc_key key, uint64_t value) {
  if (wants_power_of_two(key) && (value & (value - 1)))
    return false;
  return uc_schema[key].min <= value && value <= uc_schema[key].max;
}

bool uc_is_valid(enum uc_key key, uint64_t value) {
  if (uc_schema[key].type != UC_TYPE_SIZES)
    return in_range(key, value);
  while (value >> UC_SIZE_BITS && in_range(key, uc_size_at(value, 0)))
    value >>= UC_SIZE_BITS;
  return in_range(key, value);
}

bool uc_set_number(enum uc_key key, uint64_t *value, unsigned index, uint64_t number) {
  if (index >= UC_MOST_SIZES || !in_range(key, number))
    return false;
  const unsigned shift = index * UC_SIZE_BITS;
  const uint64_t replaced = uc_schema[key].type == UC_TYPE_SIZES ? UINT16_MAX : UINT64_MAX;
  *value = (*value & ~(replaced << shift)) | number << shift;
  return true;
}

struct uc_text uc_expectation(enum uc_key key) {
  const struct uc_key_info *info = &uc_schema[key];
  if (info->type == UC_TYPE_BOOL)
    return uc_text_of("'%s' must be true or false", info->name);
  if (info->type == UC_TYPE_MODE)
    return uc_text_of("'%s' must be \"%s\", \"%s\" or \"%s\"", info->name, mode_words[0],
                      mode_words[1], mode_words[2]);
  if (info->type == UC_TYPE_SIZES)
    return uc_text_of("'%s' must be 1 to %d sizes from %" PRIu64 " to %" PRIu64, info->name,
                      UC_MOST_SIZES, info->min, info->max);
  return uc_text_of("'%s' must be a %s from %" PRIu64 " to %" PRIu64, info->name,
                    wants_power_of_two(key) ? "power of two" : "whole number", info->min,
                    info->max);
}

static const char *word_for(enum uc_key key, uint64_t value) {
  return (uc_schema[key].type == UC_TYPE_MODE ? mode_words : bool_words)[value];
}

static bool parse_numbers(enum uc_key key, const char *text, uint64_t *value) {
  *value = 0;
  for (unsigned index = 0;; index++) {
    char *end;
    if (!isdigit((unsigned char)*text) ||
        !uc_set_number(key, value, index, strtoull(text, &end, 10)))
      return false;
    if (*end != ',' || uc_schema[key].type != UC_TYPE_SIZES)
      return !*end;
    text = end + 1 + strspn(end + 1, " ");
  }
}

bool uc_parse_value(enum uc_key key, const char *word, uint64_t *value) {
  if (uc_schema[key].type == UC_TYPE_NUMBER || uc_schema[key].type == UC_TYPE_SIZES)
    return parse_numbers(key, word, value);
  for (uint64_t each = uc_schema[key].min; each <= uc_schema[key].max; each++)
    if (!strcmp(word, word_for(key, each))) {
      *value = each;
      return true;
    }
  return false;
}

static struct uc_text print_sizes(uint64_t sizes, bool as_array) {
  struct uc_text text = uc_text_of("%u", uc_size_at(sizes, 0));
  for (unsigned i = 1; uc_size_at(sizes, i); i++)
    text = uc_text_of("%s, %u", text.at, uc_size_at(sizes, i));
  return as_array ? uc_text_of("[%s]", text.at) : text;
}

struct uc_text uc_print_value(enum uc_key key, uint64_t value, bool quoted) {
  if (uc_schema[key].type == UC_TYPE_SIZES)
    return print_sizes(value, quoted);
  if (uc_schema[key].type == UC_TYPE_NUMBER)
    return uc_text_of("%" PRIu64, value);
  const char *quote = quoted && uc_schema[key].type == UC_TYPE_MODE ? "\"" : "";
  return uc_text_of("%s%s%s", quote, word_for(key, value), quote);
}

const char *uc_contradiction(const struct uc_settings *settings) {
  if (uc_is_set(settings, UC_COUNT) && uc_value(settings, UC_UNROLL, 0) != UC_UNROLL_AUTO)
    return "'count' contradicts an 'unroll' of \"full\" or \"off\"; keep one of them";
  return NULL;
}
