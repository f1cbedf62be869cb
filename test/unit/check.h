/* What the unit tests of the policy library share: a check, and seeded random text. */
#ifndef UCLANG_TEST_UNIT_CHECK_H
#define UCLANG_TEST_UNIT_CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Fails the test with a printf-style description of the case. */
#define CHECK(condition, ...)                                                                      \
  do {                                                                                             \
    if (!(condition)) {                                                                            \
      fprintf(stderr, "%s:%d: failed: %s: ", __FILE__, __LINE__, #condition);                      \
      fprintf(stderr, __VA_ARGS__);                                                                \
      fputc('\n', stderr);                                                                         \
      abort();                                                                                     \
    }                                                                                              \
  } while (0)

/* Below `bound`. The sequence is the same in every run. */
static inline size_t pick(size_t bound) {
  static unsigned short state[3] = {1, 2, 3};
  return (size_t)nrand48(state) % bound;
}

#define PICK(array) ((array)[pick(COUNT(array))])

/* Fills `text` with one to `most` of the pieces, between separators. */
static inline void join_random(char *text, const char *const *pieces, size_t count, size_t most,
                               const char *separator) {
  for (size_t left = 1 + pick(most); left--;)
    text = stpcpy(stpcpy(text, pieces[pick(count)]), left ? separator : "");
}

#endif
