/* A configuration is a set of settings for particular loops: what a candidate would add to the
 * policy. */
#ifndef UCLANG_TOOLS_TUNE_CORE_CONFIG_H
#define UCLANG_TOOLS_TUNE_CORE_CONFIG_H

#include "policy/settings.h"
#include "tools/common/list.h"

struct uc_edit {
  size_t loop; /* Index into uc_tuner.loops. */
  enum uc_key key;
  uint64_t value;
};

/* Ordered by loop and key. All zero is the empty configuration. */
struct uc_config {
  struct uc_edit *at;
  size_t count;
};

/* Adds edits, each in the place of any that answers the same question. */
void uc_set_in_config(struct uc_config *config, struct uc_edit edit);
void uc_extend_config(struct uc_config *config, const struct uc_config *more);

#endif
