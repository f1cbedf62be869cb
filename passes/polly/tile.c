/* Tiles the innermost chains of loops in a nest that is under `polly`. */
#include "passes/polly/steps.h"

/* Where `tile` is not set: a tile's edge, and its length along rows that a vector loop follows. */
enum { EDGE = 32, ROW = 512 };

static uint64_t sizes_for(const struct uc_node *loop) {
  for (const struct uc_nest_loop *source = loop->source; source; source = source->parent)
    if (uc_asks_for(&source->site.settings, UC_TILE))
      return source->site.settings.at[UC_TILE].value;
  return 0;
}

/* Sizes go to the loops in the order written, and the last serves for all deeper ones. */
static unsigned size_for(const struct uc_node *loop, uint64_t sizes, unsigned otherwise) {
  if (!sizes || !loop->source)
    return otherwise;
  unsigned index = loop->source->depth;
  while (!uc_size_at(sizes, index))
    index--;
  return uc_size_at(sizes, index);
}

struct chain {
  const struct uc_node *loops[UC_LONGEST_CHAIN];
  unsigned length;
  uint64_t sizes;
  bool crosses_rows; /* In the innermost loop. */
};

static bool follow(struct chain *chain, const struct uc_path *path, const struct uc_node *loop) {
  if (!loop || chain->length == UC_LONGEST_CHAIN)
    return false;
  chain->loops[chain->length++] = loop;
  chain->sizes = chain->sizes ? chain->sizes : sizes_for(loop);
  if (uc_holds_loop(loop->body))
    return follow(chain, &(struct uc_path){loop, path}, uc_only_child(loop));
  chain->crosses_rows = chain->length > 1 && uc_moves_of(path, loop).across;
  return true;
}

static const struct uc_node *tiled(struct uc_work *work, const struct chain *chain) {
  const struct uc_node *nest = chain->loops[0];
  for (unsigned i = chain->length; i > 0; i--) {
    const struct uc_node *loop = chain->loops[i - 1];
    const bool follows_rows = i == chain->length && !chain->crosses_rows;
    const struct uc_node tiles =
        uc_coarsen(work, loop, UC_TILES, size_for(loop, chain->sizes, follows_rows ? ROW : EDGE));
    nest = uc_wrap(work, &tiles, nest);
  }
  return nest;
}

/* Skewing merges the sweeps of a stencil into one loop. Within a tile they can part again. */
static const struct uc_node *part_sweeps(struct uc_work *work, const struct uc_path *path,
                                         const struct uc_node *loop) {
  loop = uc_apply_inside(work, path, loop, part_sweeps);
  return loop->is_skewed ? uc_split(work, path, loop, true) : loop;
}

const struct uc_node *uc_tile(struct uc_work *work, const struct uc_path *path,
                              const struct uc_node *loop) {
  struct chain chain = {0};
  if (!follow(&chain, path, loop) || chain.length < 2)
    return uc_apply_inside(work, path, loop, uc_tile);
  /* Two loops that follow rows meet nothing twice that the cache would not hold anyway. */
  if (!chain.sizes && chain.length == 2 && !chain.crosses_rows)
    return loop;
  const struct uc_node *nest = tiled(work, &chain);
  if (!uc_is_legal(work, path, nest)) {
    uc_reply(loop->source, UC_POLLY, UC_NEST_DEPENDENCE);
    return uc_apply_inside(work, path, loop, uc_tile);
  }
  work->nest->reshaping.tiled = true;
  uc_reply(loop->source, UC_POLLY, UC_NEST_APPLIED);
  return part_sweeps(work, path, nest);
}
