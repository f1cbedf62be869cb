/* A near miss is a word close to "unroll" after any mixture of the words that compilers put before
 * it, or else a namespace of clang's or uclang's in the wrong letters. */
#include "policy/near_miss.h"
#include <ctype.h>
#include <string.h>

struct word {
  struct uc_text text;
  const char *end;
};

/* Empty at anything but a word or a number. */
static struct word word_at(const char *text) {
  text += strspn(text, " \t");
  int length = 0;
  while (isalnum((unsigned char)text[length]) || text[length] == '_')
    length++;
  return (struct word){uc_text_of("%.*s", length, text), text + length};
}

static bool is_among(struct word word, const char *const *list,
                     int (*compare)(const char *, const char *)) {
  while (*list && compare(word.text.at, *list) != 0)
    list++;
  return *list;
}

static bool is(struct word word, const char *text) { return !strcmp(word.text.at, text); }

static const char *const plain[] = {"unroll", "nounroll", "unroll_and_jam", "nounroll_and_jam",
                                    NULL};

static bool is_understood(struct word first, struct word second) {
  return is_among(first, plain, strcmp) || is(first, "uclang") ||
         (is(first, "clang") && is(second, "loop")) ||
         (is(first, "GCC") && (is(second, "unroll") || is(second, "nounroll")));
}

/* The pragma as it stands, but for its first words. */
static struct uc_text respelled(const char *start, const char *rest) {
  int length = (int)strcspn(rest, "\r\n");
  while (length && isspace((unsigned char)rest[length - 1]))
    length--;
  return uc_text_of("%s%.*s", start, length, rest);
}

static bool resembles_uclang(struct word first, struct word second) {
  static const char *const names[] = {"clang", "uclang", NULL};
  static const char *const scopes[] = {"file", "push", "pop", "function", "loop", NULL};
  const char *nearest = uc_nearest_word(first.text.at, false, names);
  return nearest && !strcmp(nearest, "uclang") && is_among(second, scopes, strcmp);
}

/* `rest` follows the word that resembles `meant`. */
static struct uc_text unroll_pragma(const char *meant, const char *rest) {
  static const char *const without_count[] = {"", "full", "enable", NULL};
  struct word value = word_at(rest + strspn(rest, " \t(="));
  if (!strcmp(meant, "unroll_count"))
    meant = "unroll";
  if (!strcmp(meant, "unroll") && is(value, "disable"))
    return uc_text_of("nounroll");
  if (!strncmp(meant, "no", 2) || is_among(value, without_count, strcmp))
    return uc_text_of("%s", meant);
  return uc_text_of("%s %s", meant, value.text.at);
}

struct uc_text uc_pragma_correction(const char *text) {
  static const char *const prefixes[] = {"gcc", "gnu", "clang", "llvm", "loop", NULL};
  static const char *const requests[] = {"unroll",         "nounroll",         "unroll_count",
                                         "unroll_and_jam", "nounroll_and_jam", NULL};
  struct word first = word_at(text), second = word_at(first.end);
  if (is_understood(first, second))
    return (struct uc_text){""};
  if (resembles_uclang(first, second))
    return respelled("uclang", first.end);
  if (!strcasecmp(first.text.at, "clang") && !strcasecmp(second.text.at, "loop"))
    return respelled("clang loop", second.end);
  struct word request = first;
  while (is_among(request, prefixes, strcasecmp))
    request = word_at(request.end + strspn(request.end, " \t("));
  const char *meant = strcasestr(request.text.at, "nr") || strcasestr(request.text.at, "roll")
                          ? uc_nearest_word(request.text.at, false, requests)
                          : NULL;
  return meant ? unroll_pragma(meant, request.end) : (struct uc_text){""};
}
