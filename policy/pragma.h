/* Reads the text of `#pragma uclang`, and the options of GCC's `optimize`. */
#ifndef UCLANG_POLICY_PRAGMA_H
#define UCLANG_POLICY_PRAGMA_H

#include "policy/values.h"

#ifdef __cplusplus
extern "C" {
#endif

enum uc_pragma_kind {
  UC_PRAGMA_FILE,
  UC_PRAGMA_PUSH,
  UC_PRAGMA_POP,
  UC_PRAGMA_FUNCTION,
  UC_PRAGMA_LOOP,
  UC_PRAGMA_GCC_OPTIMIZE,
  UC_PRAGMA_GCC_PUSH,
  UC_PRAGMA_GCC_POP,
  UC_PRAGMA_GCC_RESET
};

/* A value that only the compiler can work out. It spans [begin, end) of the text. */
struct uc_expression {
  enum uc_key key;
  size_t begin, end;
  unsigned index; /* For uc_set_number. */
};

struct uc_pragma {
  enum uc_pragma_kind kind;
  struct uc_settings settings; /* The key of an expression is set, but waits for its value. */
  struct uc_expression expressions[UC_KEY_COUNT * UC_MOST_SIZES];
  size_t expression_count;
};

struct uc_pragma_error {
  size_t offset; /* Into the text. */
  struct uc_text message;
};

/* Reads what follows `#pragma uclang`, with macros expanded, as written at `file` and `line`.
 * Returns false after filling in `error`. */
bool uc_pragma_parse(const char *text, const char *file, unsigned line, struct uc_pragma *pragma,
                     struct uc_pragma_error *error);

/* Whether `word` belongs to the language, so that no macro may replace it. `key` is the word before
 * the parentheses that it stands in, or NULL outside any. */
bool uc_pragma_reserves(const char *word, const char *key);

enum uc_gcc_unrolling { UC_GCC_SILENT, UC_GCC_UNROLL, UC_GCC_NO_UNROLL };

/* The last word on unrolling among comma-separated options such as "O3,unroll-loops". Those about
 * something else are listed in `others`, each in quotes. */
enum uc_gcc_unrolling uc_gcc_read_options(const char *options, struct uc_text *others);

/* What such options mean in the policy language. */
struct uc_settings uc_gcc_settings(enum uc_gcc_unrolling unrolling, const char *file,
                                   unsigned line);

#ifdef __cplusplus
}
#endif
#endif
