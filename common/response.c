/* Response files (@FILE), read and written in clang's GNU quoting. */
#include "common/response.h"
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

static const char blanks[] = " \t\r\n";
static const char byte_order_mark[] = "\xEF\xBB\xBF";

/* A response file being expanded, and the one that named it. */
struct open_file {
  struct stat status;
  const struct open_file *outer;
};

/* `text` is overwritten to hold the words. */
static void split_words(char *text, struct uc_strings *words) {
  for (char *in = text; *in;) {
    char *word = in, *out = in, quote = 0;
    for (; *in && (quote || !strchr(blanks, *in)); in++) {
      if (*in == '\\' && in[1])
        *out++ = *++in;
      else if (*in == quote)
        quote = 0;
      else if (!quote && (*in == '"' || *in == '\''))
        quote = *in;
      else
        *out++ = *in;
    }
    in += *in != '\0';
    *out = '\0';
    if (*word)
      uc_push(words, word);
  }
}

/* NULL unless the whole file is read and free of NULs, which UTF-16 is not. */
static char *read_text(const char *path, size_t size) {
  FILE *file = fopen(path, "re");
  if (!file)
    return NULL;
  char *text = uc_allocated(calloc(size + 1, 1));
  bool whole = fread(text, 1, size, file) == size && strlen(text) == size;
  fclose(file);
  if (whole)
    return text;
  free(text);
  return NULL;
}

static bool names_itself(const struct open_file *file) {
  for (const struct open_file *outer = file->outer; outer; outer = outer->outer)
    if (outer->status.st_dev == file->status.st_dev && outer->status.st_ino == file->status.st_ino)
      return true;
  return false;
}

static void expand(const char *argument, const struct open_file *outer, struct uc_strings *words) {
  struct open_file file = {.outer = outer};
  char *text = NULL;
  if (argument[0] == '@' && stat(argument + 1, &file.status) == 0 && S_ISREG(file.status.st_mode) &&
      !names_itself(&file))
    text = read_text(argument + 1, (size_t)file.status.st_size);
  if (!text) {
    uc_push(words, argument);
    return;
  }
  size_t mark = strlen(byte_order_mark);
  struct uc_strings inner = {0};
  split_words(strncmp(text, byte_order_mark, mark) ? text : text + mark, &inner);
  for (size_t i = 0; i < inner.count; i++)
    expand(inner.at[i], &file, words);
  free((void *)inner.at);
}

void uc_expand_argument(const char *argument, struct uc_strings *words) {
  expand(argument, NULL, words);
}

char *uc_response_argument(const struct uc_strings *words) {
  /* A file in memory leaves nothing to clean up after exec, and has no limit on its length. */
  int descriptor = memfd_create("uclang-arguments", 0);
  char *argument = uc_format("@/proc/self/fd/%d", descriptor);
  FILE *file = descriptor < 0 ? NULL : fopen(argument + 1, "we");
  if (!file)
    uc_fatal("cannot copy a response file: %s", strerror(errno));
  for (size_t i = 0; i < words->count; i++) {
    for (const char *c = words->at[i]; *c; c++) {
      fputc('\\', file);
      fputc(*c, file);
    }
    fputc('\n', file);
  }
  bool failed = ferror(file);
  if (fclose(file) != 0 || failed)
    uc_fatal("cannot copy a response file: %s", strerror(errno));
  return argument;
}
