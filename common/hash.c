/* Hashes, by XXH3. */
#include "common/hash.h"
#include <string.h>

/* The driver starts sooner with one library less to load. */
#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t uc_hash(uint64_t hash, const void *bytes, size_t size) {
  return XXH3_64bits_withSeed(bytes, size, hash);
}

uint64_t uc_hash_text(uint64_t hash, const char *text) {
  return uc_hash(hash, text, text ? strlen(text) + 1 : 0);
}

uint64_t uc_hash_number(uint64_t hash, uint64_t number) {
  return uc_hash(hash, &number, sizeof number);
}
