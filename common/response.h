/* Response files (@FILE), read and written in clang's GNU quoting. */
#ifndef UCLANG_COMMON_RESPONSE_H
#define UCLANG_COMMON_RESPONSE_H

#include "common/support.h"

/* Appends the words that `argument` stands for: those of the response file that it names, nested
 * ones included, else itself. What cannot be read twice, such as a pipe, is left for clang. */
void uc_expand_argument(const char *argument, struct uc_strings *words);

/* An argument that stands for `words` in this process and any program that it execs. */
char *uc_response_argument(const struct uc_strings *words);

#endif
