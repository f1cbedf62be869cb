/* Interchange: finds the legal order of a chain of loops that best follows the rows of its arrays.
 * Statements that stand between the loops get loops of their own first. */
#include "passes/polly/steps.h"

/* What an access costs in the innermost loop, against one that goes along a row. A write that
 * stands still is a sum, which keeps the loop from being vectorized. */
enum { ACROSS_COST = 8, ACROSS_WRITE_COST = 2, STILL_WRITE_COST = 4 };
/* Each loop counts this much more than the one around it. */
enum { DEPTH_WEIGHT = 16 };

struct search {
  struct uc_work *work;
  const struct uc_path *path;
  const struct uc_node *chain[UC_LONGEST_CHAIN], *best;
  unsigned costs[UC_LONGEST_CHAIN], length;
  uint64_t best_cost;
};

static bool wants(const struct uc_nest_loop *loop) {
  return loop && uc_asks_for(&loop->site.settings, UC_INTERCHANGE);
}

static bool has_wanting_child(const struct uc_nest_loop *loop, bool innermost_only) {
  for (const struct uc_nest_loop *each = loop->next; each; each = each->next)
    if (each->parent == loop && wants(each) && (each->is_innermost || !innermost_only))
      return true;
  return false;
}

/* A loop that asks alone means the loop inside it, or if there is none the loop around it. */
static bool takes_part(const struct uc_work *work, const struct uc_node *node) {
  const struct uc_nest_loop *loop = node->source;
  if (node->kind != UC_LOOP || work->has_polly || wants(loop))
    return node->kind == UC_LOOP;
  if (!loop)
    return false;
  const struct uc_nest_loop *parent = loop->parent;
  return (wants(parent) && !wants(parent->parent) && !has_wanting_child(parent, false)) ||
         has_wanting_child(loop, true);
}

static void consider(struct search *search, const unsigned *order) {
  uint64_t cost = 0;
  bool is_new = false;
  for (unsigned i = 0; i < search->length; i++) {
    cost = cost / DEPTH_WEIGHT + ((uint64_t)search->costs[order[i]] << 32);
    is_new |= order[i] != i;
  }
  if (!is_new) {
    search->best_cost = cost;
    return;
  }
  if (cost >= search->best_cost)
    return;
  const struct uc_node *nest = search->chain[search->length - 1]->body;
  for (unsigned i = search->length; i > 0; i--)
    nest = uc_wrap(search->work, search->chain[order[i - 1]], nest);
  if (uc_is_legal(search->work, search->path, nest)) {
    search->best = nest;
    search->best_cost = cost;
  }
}

/* Goes through all orders, beginning with the present one unless it is to be left out. */
static void permute(struct search *search, unsigned *order, unsigned placed, unsigned used,
                    bool is_forced) {
  if (placed == search->length) {
    const bool is_first = search->best_cost == 0;
    consider(search, order);
    if (is_first && is_forced)
      search->best_cost = UINT64_MAX;
  }
  for (unsigned i = 0; i < search->length; i++)
    if (!(used >> i & 1)) {
      order[placed] = i;
      permute(search, order, placed + 1, used | 1U << i, is_forced);
    }
}

static unsigned cost_of(struct uc_moves moves) {
  return 1 + moves.along + ACROSS_COST * moves.across + ACROSS_WRITE_COST * moves.across_writes +
         STILL_WRITE_COST * moves.still_writes;
}

static void measure(struct search *search, const struct uc_path *path, const struct uc_node *loop) {
  search->costs[search->length] = cost_of(uc_moves_of(path, loop));
  search->chain[search->length++] = loop;
  const struct uc_node *child = uc_only_child(loop);
  if (child && takes_part(search->work, child) && search->length < UC_LONGEST_CHAIN)
    measure(search, &(struct uc_path){loop, path}, child);
}

static unsigned chain_length(const struct uc_work *work, const struct uc_node *loop) {
  return loop && takes_part(work, loop) ? 1 + chain_length(work, uc_only_child(loop)) : 0;
}

/* Reorders the chains in a list. If `is_forced`, even for the worse, but only the first that can.
 */
static const struct uc_node *reorder(struct uc_work *work, const struct uc_path *path,
                                     const struct uc_node *list, bool is_forced, bool *changed) {
  if (!list || (is_forced && *changed))
    return list;
  const struct uc_node *first = uc_wrap(work, list, list->body);
  const unsigned length = chain_length(work, first);
  struct search search = {.work = work, .path = path};
  if (length >= 2 && length <= UC_LONGEST_CHAIN) {
    measure(&search, path, first);
    permute(&search, (unsigned[UC_LONGEST_CHAIN]){0}, 0, 0, is_forced);
    for (unsigned i = 0; i < length; i++)
      uc_reply(search.chain[i]->source, UC_INTERCHANGE,
               search.best ? UC_NEST_APPLIED
               : is_forced ? UC_NEST_DEPENDENCE
                           : UC_NEST_NO_CHANGE);
  }
  if (search.best) {
    first = search.best;
    *changed = true;
  } else if (length) {
    const struct uc_path inside = {first, path};
    first = uc_wrap(work, first, reorder(work, &inside, first->body, is_forced, changed));
  }
  return uc_splice(work, first, NULL, reorder(work, path, list->next, is_forced, changed));
}

static const struct uc_node *make_chains(struct uc_work *work, const struct uc_path *path,
                                         const struct uc_node *loop) {
  const struct uc_node *partner = loop->body;
  while (partner && !takes_part(work, partner))
    partner = partner->next;
  if (!partner || !takes_part(work, loop))
    return loop;
  loop = uc_apply_inside(work, path, loop, make_chains);
  const struct uc_node *pieces = uc_split(work, path, loop, false);
  if (!pieces->next && loop->body->next)
    uc_reply(loop->source, UC_INTERCHANGE, UC_NEST_DEPENDENCE);
  return pieces;
}

static const struct uc_node *look_past(struct uc_work *work, const struct uc_path *path,
                                       const struct uc_node *loop) {
  return uc_apply_inside(work, path, loop, takes_part(work, loop) ? look_past : uc_interchange);
}

const struct uc_node *uc_interchange(struct uc_work *work, const struct uc_path *path,
                                     const struct uc_node *loop) {
  loop = look_past(work, path, loop);
  if (!takes_part(work, loop))
    return loop;
  const struct uc_node *chains = make_chains(work, path, loop);
  bool changed = false;
  chains = reorder(work, path, chains, false, &changed);
  if (!changed && !work->has_polly)
    chains = reorder(work, path, chains, true, &changed);
  work->nest->reshaping.reordered |= changed;
  return changed || work->has_polly ? chains : loop;
}
