// LLVM's allocator and hash table, for the C code.
#include "passes/bridge.h"
#include <cstring>
#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/Allocator.h>

struct uc_pool {
  llvm::BumpPtrAllocator memory;
  llvm::DenseMap<std::pair<const void *, uint64_t>, void *> slots;
};

uc_pool *uc_pool_new() { return new uc_pool; }

void uc_pool_free(uc_pool *pool) { delete pool; }

void *uc_allocate(uc_pool *pool, size_t size) {
  return std::memset(pool->memory.Allocate(size ? size : 1, alignof(uint64_t)), 0, size);
}

void **uc_slot(uc_pool *pool, const void *owner, uint64_t key) {
  return &pool->slots[{owner, key}];
}
