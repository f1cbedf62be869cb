/* Makes the text of a policy file safe to hand to libconfig. */
#ifndef UCLANG_POLICY_SCREEN_H
#define UCLANG_POLICY_SCREEN_H

#include "policy/arena.h"
#include "policy/values.h"

/* The limits that uclang.cfg(5) states. */
enum {
  UC_MAX_FILE_MIB = 8,
  UC_MAX_FILE_SIZE = UC_MAX_FILE_MIB << 20,
  UC_MAX_NESTING = 8,
  UC_MAX_GROUP_KEYS = 64,
  UC_MAX_TOKEN_SIZE = 4000
};

struct uc_fault {
  unsigned line;
  struct uc_text message;
};

/* A copy of the text that libconfig reads as its author meant it, or NULL with the first fault. */
const char *uc_screen(struct uc_arena *pool, const char *text, size_t size, struct uc_fault *fault);

#endif
