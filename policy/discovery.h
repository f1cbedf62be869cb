/* Finds the uclang.cfg that applies in a directory. */
#ifndef UCLANG_POLICY_DISCOVERY_H
#define UCLANG_POLICY_DISCOVERY_H

#include "policy/rules.h"
#include <sys/types.h>

struct uc_discovery {
  struct uc_arena *pool;
  uid_t source_owner;
  struct uc_warning *warnings; /* Of the files that were passed over, the last first. */
};

/* Starts the search for the sake of the file or directory `source`. */
struct uc_discovery uc_start_discovery(struct uc_arena *pool, const char *source);

/* The first file for `source`, or for the working directory if that is NULL, where UCLANG_POLICY is
 * `named`. NULL if there is none. */
const char *uc_discover_first(struct uc_discovery *discovery, const char *source,
                              const char *named);

/* The file that `file` inherits, or NULL. */
const char *uc_discover_inherited(struct uc_discovery *discovery, const struct uc_document *file);

#endif
