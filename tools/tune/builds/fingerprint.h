/* A hash of machine code that stays the same when the code, or what it refers to, moves. */
#ifndef UCLANG_TOOLS_TUNE_BUILDS_FINGERPRINT_H
#define UCLANG_TOOLS_TUNE_BUILDS_FINGERPRINT_H

#include "tools/profile/image.h"

/* Continues `hash` over the code of the scope. */
uint64_t uc_fingerprint(uint64_t hash, const struct uc_image *image, const struct uc_scope *scope);

#endif
