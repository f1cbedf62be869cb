/* The transformations, in the order that they are tried. Each acts where a source loop's settings
 * ask for it, answers that request, and returns the tree unchanged where it is not legal. */
#ifndef UCLANG_PASSES_POLLY_STEPS_H
#define UCLANG_PASSES_POLLY_STEPS_H

#include "passes/polly/tree.h"

/* The most loops that are reordered or tiled together. */
enum { UC_LONGEST_CHAIN = 5 };

static inline bool uc_wants(const struct uc_node *loop, enum uc_key key) {
  return loop->kind == UC_LOOP && loop->source && uc_asks_for(&loop->source->site.settings, key);
}

/* fuse.c */
const struct uc_node *uc_fuse(struct uc_work *work, const struct uc_path *path,
                              const struct uc_node *list);
uc_rule uc_distribute;
/* Cuts a loop wherever that is legal; unless `everywhere`, only next to inner loops. */
const struct uc_node *uc_split(struct uc_work *work, const struct uc_path *path,
                               const struct uc_node *loop, bool everywhere);

/* order.c */
uc_rule uc_interchange;

/* tile.c */
uc_rule uc_tile;

/* jam.c */
uc_rule uc_jam;

/* How the accesses inside a loop move from one of its iterations to the next (strides.c). */
struct uc_moves {
  unsigned still, along, across; /* Not at all, along a row, or by more. */
  unsigned still_writes, across_writes;
};

struct uc_moves uc_moves_of(const struct uc_path *path, const struct uc_node *loop);

/* The values of the parameters under which subscripts run from one row of an array into the next,
 * where the rows' length is a constant. */
isl_set *uc_overruns(const struct uc_node *list, isl_set *context);

#endif
