/* Growing arrays. */
#include "tools/common/list.h"
#include <string.h>

/* A list has room for the next power of two. */
void *uc_with_room(void *items, size_t count, size_t size) {
  if (items && (count & (count - 1)))
    return items;
  return uc_allocated(reallocarray(items, count ? 2 * count : 1, size));
}

void uc_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
  if (count)
    qsort(items, count, size, compare);
}

bool uc_contains(const struct uc_strings *list, const char *string) {
  for (size_t i = 0; i < list->count; i++)
    if (!strcmp(list->at[i], string))
      return true;
  return false;
}

void uc_push_once(struct uc_strings *list, const char *string) {
  if (!uc_contains(list, string))
    uc_push(list, string);
}
