/* A name is escaped twice: to stand for itself in a glob, and then as a libconfig string. */
#include "tools/records/selectors.h"
#include "common/support.h"
#include "policy/paths.h"
#include <stdio.h>
#include <string.h>

static void write_literal_glob(FILE *out, const char *name) {
  for (const unsigned char *c = (const unsigned char *)name; *c; c++) {
    if (strchr("*?[\\", *c))
      fputs("\\\\", out);
    if (*c == '"' || *c == '\\')
      fputc('\\', out);
    /* A policy has no way to spell a control character. */
    fputc(*c < ' ' ? '?' : *c, out);
  }
}

char *uc_selectors_for(const struct uc_source_loop *loop, const char *directory) {
  if (!*loop->file || !*loop->position || loop->position[strspn(loop->position, "0123456789.")])
    return NULL;
  struct uc_arena pool = {0};
  const char *path = uc_relative_path(&pool, directory, loop->file);
  char *text = NULL;
  size_t length;
  FILE *out = uc_allocated(open_memstream(&text, &length));
  /* Without the slash, "fir.c" would match in every directory, and "!a/b.c" be a negation. */
  fputs(strncmp(path, "../", 3) ? "file = \"/" : "file = \"", out);
  write_literal_glob(out, path);
  if (*loop->function) {
    fputs("\"; function = \"", out);
    write_literal_glob(out, loop->function);
  }
  fprintf(out, "\"; loop = \"%s\";", loop->position);
  if (loop->namesakes || !*loop->function)
    fprintf(out, " line = %u;", loop->line);
  fclose(out);
  uc_arena_free(&pool);
  return uc_allocated(text);
}
