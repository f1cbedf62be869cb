/* The format's specification has double quotes and backslashes work as in a shell, and expands
 * nothing. It gives the single quote no meaning, yet Meson and Ninja quote with it, and CMake
 * passes on the user's flags as written. So it quotes here too, unless it is an apostrophe. */
#include "tools/policy/command_words.h"
#include <ctype.h>
#include <stdbool.h>
#include <string.h>

static const char blanks[] = " \t\r\n";

struct splitter {
  const char *in;
  char *out; /* Never ahead of `in`. */
};

/* Within double quotes, a backslash before any other character is part of the word. */
static void copy_double_quoted(struct splitter *splitter) {
  for (splitter->in++; *splitter->in && *splitter->in != '"';) {
    splitter->in += splitter->in[0] == '\\' && splitter->in[1] && strchr("\"\\$`", splitter->in[1]);
    *splitter->out++ = *splitter->in++;
  }
  splitter->in += *splitter->in != '\0';
}

static void copy_single_quoted(struct splitter *splitter) {
  for (splitter->in++; *splitter->in != '\'';)
    *splitter->out++ = *splitter->in++;
  splitter->in++;
}

/* An apostrophe has no partner, or follows a letter in a path, as in /home/o'brien. */
static void copy_word(struct splitter *splitter) {
  bool in_path = false, after_letter = false;
  while (*splitter->in && !strchr(blanks, *splitter->in)) {
    const char first = *splitter->in;
    if (first == '"') {
      copy_double_quoted(splitter);
    } else if (first == '\'' && strchr(splitter->in + 1, '\'') && !(in_path && after_letter)) {
      copy_single_quoted(splitter);
    } else {
      splitter->in += first == '\\' && splitter->in[1];
      *splitter->out++ = *splitter->in++;
    }
    in_path |= first == '/';
    after_letter = isalnum((unsigned char)first);
  }
}

void uc_split_command(char *command, struct uc_strings *words) {
  struct splitter splitter = {command, command};
  while (*(splitter.in += strspn(splitter.in, blanks))) {
    uc_push(words, splitter.out);
    copy_word(&splitter);
    splitter.in += *splitter.in != '\0';
    *splitter.out++ = '\0';
  }
}
