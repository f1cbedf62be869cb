/* 64-bit hashes, which are the same on every run. */
#ifndef UCLANG_COMMON_HASH_H
#define UCLANG_COMMON_HASH_H

#include <stddef.h>
#include <stdint.h>

/* These continue `hash`, which starts as 0. */
uint64_t uc_hash(uint64_t hash, const void *bytes, size_t size);
uint64_t uc_hash_text(uint64_t hash, const char *text);
uint64_t uc_hash_number(uint64_t hash, uint64_t number);

#endif
