/* Growing arrays of any type. */
#ifndef UCLANG_TOOLS_COMMON_LIST_H
#define UCLANG_TOOLS_COMMON_LIST_H

#include "common/support.h"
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

#endif
