/* Lists, hashes, the clock and messages. */
#include "tools/tune/support.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <xxhash.h>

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

uint64_t uc_hash(uint64_t hash, const void *bytes, size_t size) {
  return XXH3_64bits_withSeed(bytes, size, hash);
}

uint64_t uc_hash_text(uint64_t hash, const char *text) {
  return uc_hash(hash, text, text ? strlen(text) + 1 : 0);
}

uint64_t uc_hash_number(uint64_t hash, uint64_t number) {
  return uc_hash(hash, &number, sizeof number);
}

double uc_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void uc_say(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("uclang-tune: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
}
