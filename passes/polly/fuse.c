/* Fusion and its reverse, distribution. */
#include "passes/polly/steps.h"

/* The second loop may lag by this many iterations, as when it reads a[i + 1] after the first. */
enum { LONGEST_LAG = 4 };

static isl_union_pw_aff *own_part(const struct uc_node *loop) {
  return isl_union_pw_aff_intersect_domain_union_set(isl_union_pw_aff_copy(loop->index),
                                                     isl_union_set_universe(uc_instances(loop)));
}

static const struct uc_node *merge(struct uc_work *work, const struct uc_node *first,
                                   const struct uc_node *second, unsigned lag) {
  isl_union_pw_aff *later = own_part(second);
  if (later)
    later = isl_union_pw_aff_add(
        later,
        isl_union_pw_aff_val_on_domain(isl_union_set_universe(uc_instances(second)),
                                       isl_val_int_from_ui(isl_union_pw_aff_get_ctx(later), lag)));
  struct uc_node *fused = uc_wrap(work, first, uc_splice(work, first->body, NULL, second->body));
  fused->index = uc_own_index(work, isl_union_pw_aff_union_add(own_part(first), later));
  fused->is_fused = true;
  return fused;
}

/* Loops in the two arms of a branch follow each other in the tree too. */
static bool run_together(const struct uc_node *first, const struct uc_node *second) {
  isl_set *both = isl_set_intersect(isl_union_set_params(uc_instances(first)),
                                    isl_union_set_params(uc_instances(second)));
  const bool together = isl_set_is_empty(both) == isl_bool_false;
  isl_set_free(both);
  return together;
}

/* What replaces the nodes from `first` to `second`, or NULL. Statements between the two loops move
 * to before or after them. */
static const struct uc_node *try_fusing(struct uc_work *work, const struct uc_path *path,
                                        const struct uc_node *first, const struct uc_node *second) {
  const struct uc_node *between = uc_splice(work, first->next, second, NULL);
  for (unsigned lag = 0; lag <= LONGEST_LAG; lag++) {
    const struct uc_node *fused = merge(work, first, second, lag);
    const struct uc_node *list = uc_splice(work, between, NULL, fused);
    if (uc_is_legal(work, path, list))
      return list;
    list = uc_splice(work, fused, NULL, between);
    if (between && uc_is_legal(work, path, list))
      return list;
  }
  return NULL;
}

static const struct uc_node *next_loop(const struct uc_node *list) {
  while (list && !list->body)
    list = list->next;
  return list;
}

static const struct uc_node *fuse_inside(struct uc_work *work, const struct uc_path *path,
                                         const struct uc_node *loop) {
  return uc_wrap(work, loop, uc_fuse(work, &(struct uc_path){loop, path}, loop->body));
}

const struct uc_node *uc_fuse(struct uc_work *work, const struct uc_path *path,
                              const struct uc_node *list) {
  const struct uc_node *first = next_loop(list);
  struct uc_nest_loop *latest = first ? first->source : NULL; /* The last that went into `first`. */
  for (const struct uc_node *second; first && (second = next_loop(first->next));) {
    const struct uc_node *fused = NULL;
    if (latest && second->source && uc_may_fuse(&latest->site, &second->source->site) &&
        run_together(first, second)) {
      fused = try_fusing(work, path, first, second);
      uc_reply(latest, UC_FUSE, fused ? UC_NEST_APPLIED : UC_NEST_DEPENDENCE);
      uc_reply(second->source, UC_FUSE, fused ? UC_NEST_APPLIED : UC_NEST_DEPENDENCE);
    }
    latest = second->source;
    if (fused) {
      fused = uc_splice(work, fused, NULL, second->next);
      list = uc_splice(work, list, first, fused);
    }
    first = fused ? next_loop(fused) : second;
  }
  return uc_apply_to_each(work, path, list, fuse_inside);
}

const struct uc_node *uc_split(struct uc_work *work, const struct uc_path *path,
                               const struct uc_node *loop, bool everywhere) {
  for (const struct uc_node *last = loop->body; last->next; last = last->next) {
    if (!everywhere && !last->body && !last->next->body)
      continue;
    struct uc_node *head = uc_wrap(work, loop, uc_splice(work, loop->body, last->next, NULL));
    head->next = uc_wrap(work, loop, last->next);
    if (uc_is_legal(work, path, head))
      return uc_splice(work, head, head->next, uc_split(work, path, head->next, everywhere));
  }
  return uc_wrap(work, loop, loop->body);
}

const struct uc_node *uc_distribute(struct uc_work *work, const struct uc_path *path,
                                    const struct uc_node *loop) {
  loop = uc_apply_inside(work, path, loop, uc_distribute);
  if (!uc_wants(loop, UC_DISTRIBUTE) || !loop->body->next)
    return loop;
  const struct uc_node *pieces = uc_split(work, path, loop, true);
  uc_reply(loop->source, UC_DISTRIBUTE, pieces->next ? UC_NEST_APPLIED : UC_NEST_DEPENDENCE);
  return pieces;
}
