// An arena and LLVM's hash table, for the C code.
#include "passes/bridge.h"
#include "policy/arena.h"
#include <llvm/ADT/DenseMap.h>

struct uc_pool {
  uc_arena memory{};
  llvm::DenseMap<std::pair<const void *, uint64_t>, void *> slots;
};

uc_pool *uc_pool_new() { return new uc_pool; }

void uc_pool_free(uc_pool *pool) {
  if (pool)
    uc_arena_free(&pool->memory);
  delete pool;
}

void *uc_allocate(uc_pool *pool, size_t size) {
  return uc_arena_take(&pool->memory, size ? size : 1);
}

void **uc_slot(uc_pool *pool, const void *owner, uint64_t key) {
  return &pool->slots[{owner, key}];
}
