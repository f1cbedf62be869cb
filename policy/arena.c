/* Memory that is handed out in pieces and freed all at once. */
#include "policy/arena.h"
#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef UCLANG_SANITIZER_RUNTIME
enum { BLOCK_SIZE = 0 }; /* ASan guards each piece only if it is a block of its own. */
#else
enum { BLOCK_SIZE = 16384 };
#endif

struct uc_arena_block {
  struct uc_arena_block *next;
  uint64_t memory[];
};

void uc_out_of_memory(void) {
  perror("uclang: error: cannot hold the policy");
  abort();
}

void *uc_arena_take(struct uc_arena *pool, size_t size) {
  size = (size + alignof(uint64_t) - 1) / alignof(uint64_t) * alignof(uint64_t);
  if (size >= pool->left) {
    pool->left = size > BLOCK_SIZE ? size : BLOCK_SIZE;
    struct uc_arena_block *block = calloc(1, sizeof *block + pool->left);
    if (!block)
      uc_out_of_memory();
    block->next = pool->blocks;
    pool->blocks = block;
    pool->next = (char *)block->memory;
  }
  void *piece = pool->next;
  pool->next += size;
  pool->left -= size;
  return piece;
}

char *uc_arena_copy(struct uc_arena *pool, const char *string) {
  size_t size = strlen(string) + 1;
  return memcpy(uc_arena_take(pool, size), string, size);
}

void uc_arena_free(struct uc_arena *pool) {
  while (pool->blocks) {
    struct uc_arena_block *block = pool->blocks;
    pool->blocks = block->next;
    free(block);
  }
  *pool = (struct uc_arena){0};
}
