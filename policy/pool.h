/* Memory that is handed out in pieces and freed all at once. */
#ifndef UCLANG_POLICY_POOL_H
#define UCLANG_POLICY_POOL_H

#include <stddef.h>

/* All zero is the empty pool. */
struct uc_pool {
  struct uc_pool_block *blocks;
  char *next;
  size_t left;
};

/* Zeroed memory. Both abort when memory runs out, as LLVM's allocators do. */
void *uc_pool_take(struct uc_pool *pool, size_t size) __attribute__((returns_nonnull));
char *uc_pool_copy(struct uc_pool *pool, const char *string) __attribute__((returns_nonnull));

void uc_pool_free(struct uc_pool *pool);

#endif
