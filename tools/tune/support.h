/* Lists, hashes, the clock and messages. Most memory lasts as long as the program. */
#ifndef UCLANG_TOOLS_TUNE_SUPPORT_H
#define UCLANG_TOOLS_TUNE_SUPPORT_H

#include "common/support.h"
#include "policy/arena.h"
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* All zero is the empty list. */
#define UC_LIST(type)                                                                              \
  struct {                                                                                         \
    type *at;                                                                                      \
    size_t count;                                                                                  \
  }

/* Adds an item, whose initializer may hold commas. */
#define UC_APPEND(list, ...)                                                                       \
  do {                                                                                             \
    (list).at = uc_with_room((list).at, (list).count, sizeof *(list).at);                          \
    (list).at[(list).count] = __VA_ARGS__;                                                         \
    (list).count++;                                                                                \
  } while (0)

#define UC_EACH(item, list)                                                                        \
  for (__typeof__(*(list).at) *(item) = (list).at; (item) && (item) < (list).at + (list).count;    \
       (item)++)

#define UC_SORT(list, compare) uc_sort((list).at, (list).count, sizeof *(list).at, compare)

/* As a comparison function returns it. */
#define UC_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

void *uc_with_room(void *items, size_t count, size_t size) __attribute__((returns_nonnull));
void uc_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

bool uc_contains(const struct uc_strings *list, const char *string);
void uc_push_once(struct uc_strings *list, const char *string);

/* These continue `hash`, which starts as 0. */
uint64_t uc_hash(uint64_t hash, const void *bytes, size_t size);
uint64_t uc_hash_text(uint64_t hash, const char *text);
uint64_t uc_hash_number(uint64_t hash, uint64_t number);

/* Seconds from some fixed moment. */
double uc_now(void);

/* Prints "uclang-tune: ..." on standard error. */
void uc_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
