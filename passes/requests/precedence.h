/* Settles, for one loop, what wins among flags, the policy, uclang's pragmas and clang's hints. */
#ifndef UCLANG_PASSES_REQUESTS_PRECEDENCE_H
#define UCLANG_PASSES_REQUESTS_PRECEDENCE_H

#include "policy/settings.h"

#ifdef __cplusplus
extern "C" {
#endif

/* All that is said of a loop in the policy language, from the weakest to the strongest. */
struct uc_sources {
  struct uc_settings flags, policy, scope_pragmas, loop_pragmas, overriding;
};

enum uc_unroll_hint {
  UC_HINT_NONE,
  UC_HINT_OFF_BY_DEFAULT, /* What clang marks every loop with at -O1 and -fno-unroll-loops. */
  UC_HINT_OFF,
  UC_HINT_FULL, /* `#pragma unroll` with no count, too. */
  UC_HINT_COUNT
};

/* What LLVM's own metadata says of the loop. */
struct uc_hints {
  enum uc_unroll_hint unroll;
  unsigned count;
  bool vectorize, no_vectorize, interleave;
  const char *file; /* Where the loop is written. */
  unsigned line;
};

/* The settings in force, and the changes to LLVM's metadata that make it agree with them. */
struct uc_resolution {
  struct uc_settings settings;
  bool drop_unroll_hints, drop_vectorize_hints, drop_interleave_hint;
  bool disable_unrolling, disable_vectorizing;
  bool obeys_nounroll; /* The user's own hint against unrolling stands. */
  unsigned interleave; /* 0 adds no hint. */
};

struct uc_resolution uc_resolve(const struct uc_sources *sources, const struct uc_hints *hints);

#ifdef __cplusplus
}
#endif
#endif
