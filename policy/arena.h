/* Memory that is handed out in pieces and freed all at once. */
#ifndef UCLANG_POLICY_ARENA_H
#define UCLANG_POLICY_ARENA_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* All zero is the empty pool. */
struct uc_arena {
  struct uc_arena_block *blocks;
  char *next;
  size_t left;
};

/* Zeroed memory. Both abort when memory runs out, as LLVM's allocators do. */
void *uc_arena_take(struct uc_arena *pool, size_t size) __attribute__((returns_nonnull));
char *uc_arena_copy(struct uc_arena *pool, const char *string) __attribute__((returns_nonnull));

void uc_arena_free(struct uc_arena *pool);

void uc_out_of_memory(void) __attribute__((noreturn));

#ifdef __cplusplus
}
#endif
#endif
