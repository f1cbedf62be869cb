/* A recipe is a set of settings for particular loops: what a candidate would add to the policy. */
#ifndef UCLANG_TOOLS_TUNE_RECIPE_H
#define UCLANG_TOOLS_TUNE_RECIPE_H

#include "policy/settings.h"
#include "tools/common/list.h"

struct uc_tuner;

struct uc_edit {
  size_t loop; /* Index into uc_tuner.loops. */
  enum uc_key key;
  uint64_t value;
};

/* Ordered by loop and key. All zero is the empty recipe. */
struct uc_recipe {
  struct uc_edit *at;
  size_t count;
};

/* Adds edits, each in the place of any that answers the same question. */
void uc_edit_recipe(struct uc_recipe *recipe, struct uc_edit edit);
void uc_extend_recipe(struct uc_recipe *recipe, const struct uc_recipe *more);

/* A hash of what the recipe sets in one nest; 0 if nothing. */
uint64_t uc_hash_nest(const struct uc_tuner *tuner, const struct uc_recipe *recipe, size_t nest);

/* "{ ... }" with the settings of the loop that `*next` has reached, for a policy in `directory`.
 * Moves `*next` on to the next loop. A new string. */
char *uc_next_rule(const struct uc_tuner *tuner, const struct uc_recipe *recipe, size_t *next,
                   const char *directory);

/* "fir loop 1.2: count = 4;", for messages. A new string. */
char *uc_describe_recipe(const struct uc_tuner *tuner, const struct uc_recipe *recipe);

#endif
