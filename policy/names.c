/* Names as selectors spell them. In those of C++ functions, < and > may also spell operators. */
#include "policy/names.h"
#include <ctype.h>
#include <stdbool.h>
#include <string.h>

static bool is_name_character(char c) {
  return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c > 127;
}

/* The length of a word such as "operator<<=" or "Fir" at `text`; 0 if none starts there. */
static size_t word_length(const char *text) {
  static const char *const symbols[] = {"<=>", "<<=", ">>=", "->*", "<<", ">>",
                                        "<=",  ">=",  "->",  "<",   ">"};
  size_t length = 0;
  while (is_name_character(text[length]))
    length++;
  if (length != strlen("operator") || strncmp(text, "operator", length) != 0)
    return length;
  const char *rest = text + length;
  /* In "operator<<int>" the second < opens the arguments of operator<. */
  if (!strncmp(rest, "<<", 2) && is_name_character(rest[2]))
    return length + 1;
  for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++)
    if (!strncmp(rest, symbols[i], strlen(symbols[i])))
      return length + strlen(symbols[i]);
  return length;
}

/* The length of the word, character literal or single character at `text`. */
static size_t token_length(const char *text) {
  size_t length = word_length(text);
  if (length)
    return length;
  if (text[0] == '\'' && text[1] && text[2] == '\'')
    return 3;
  return strncmp(text, "->", 2) ? 1 : 2;
}

/* Past the arguments that open at `text`. Within parentheses, < and > may be comparisons. */
static const char *skip_arguments(const char *text) {
  int angles = 0, parentheses = 0;
  do {
    parentheses += (*text == '(') - (*text == ')');
    if (!parentheses)
      angles += (*text == '<') - (*text == '>');
    text += token_length(text);
  } while (*text && angles);
  return text;
}

void uc_strip_template_arguments(char *name) {
  char *out = name;
  for (const char *in = name; *in;) {
    if (*in == '<' || (in[0] == ' ' && in[1] == '<')) {
      in = skip_arguments(in + (*in == ' '));
      continue;
    }
    size_t length = token_length(in);
    memmove(out, in, length);
    out += length;
    in += length;
  }
  *out = '\0';
}

/* On AArch64, -march=armv8.2-a leaves the processor "generic" and adds the feature "+v8.2a", with
 * or without the versions that this implies. */
struct uc_text uc_cpu_name(const char *cpu, const char *features) {
  struct uc_text name = uc_text_of("%s", cpu);
  if (strcmp(cpu, "generic") != 0)
    return name;
  struct uc_text newest = {""};
  for (const char *feature = features; (feature = strstr(feature, "+v"));) {
    feature += strlen("+v");
    int length = (int)strspn(feature, "0123456789.");
    const char *profile = feature + length;
    struct uc_text version = uc_text_of("%.*s", length, feature);
    if (strcspn(profile, ",") == 1 && strchr("ar", *profile) &&
        strverscmp(version.at, newest.at) > 0) {
      newest = version;
      name = uc_text_of("armv%s-%c", version.at, *profile);
    }
  }
  return name;
}
