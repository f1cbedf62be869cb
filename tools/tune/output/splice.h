/* Puts the tuner's rules into the text of a policy, and leaves every other byte as it is. */
#ifndef UCLANG_TOOLS_TUNE_OUTPUT_SPLICE_H
#define UCLANG_TOOLS_TUNE_OUTPUT_SPLICE_H

#include "policy/policy.h"
#include "tools/common/file.h"
#include "tools/common/list.h"

struct uc_tuned_rule {
  char *rule;    /* "{ ... }" */
  char *comment; /* What follows the mark. */
};

struct uc_tuned_rules {
  struct uc_tuned_rule *at;
  size_t count;
};

struct uc_retuned_loop {
  struct uc_place place;
  bool names_cpu; /* Its rules without a `cpu` are then for other builds too, and stay. */
};

struct uc_retuned_loops {
  struct uc_retuned_loop *at;
  size_t count;
};

/* The text of the policy at `path`, with `rules` at the end of its list, and without the tuner's
 * earlier rules for any of the `retuned` loops. Stops the program unless both texts are valid. */
struct uc_file uc_splice(const char *path, struct uc_file text, const struct uc_tuned_rules *rules,
                         const struct uc_retuned_loops *retuned);

#endif
