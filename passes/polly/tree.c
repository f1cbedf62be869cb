/* Building, walking and checking trees. Once isl's budget is spent, all its functions return NULL
 * or an error, which counts here as "not legal". */
#include "passes/polly/tree.h"

struct uc_owned {
  isl_set *set;
  isl_union_pw_aff *index;
  struct uc_owned *next;
};

static struct uc_owned *new_owned(struct uc_work *work) {
  struct uc_owned *owned = UC_NEW(work->nest->pool, struct uc_owned, 1);
  owned->next = work->owned;
  return work->owned = owned;
}

isl_set *uc_own_set(struct uc_work *work, isl_set *set) { return new_owned(work)->set = set; }

isl_union_pw_aff *uc_own_index(struct uc_work *work, isl_union_pw_aff *index) {
  return new_owned(work)->index = index;
}

void uc_release(struct uc_work *work) {
  for (; work->owned; work->owned = work->owned->next) {
    isl_set_free(work->owned->set);
    isl_union_pw_aff_free(work->owned->index);
  }
  work->dependences = isl_union_map_free(work->dependences);
}

struct uc_node *uc_wrap(struct uc_work *work, const struct uc_node *like,
                        const struct uc_node *body) {
  struct uc_node *node = UC_NEW(work->nest->pool, struct uc_node, 1);
  *node = *like;
  node->next = NULL;
  node->body = body;
  return node;
}

const struct uc_node *uc_splice(struct uc_work *work, const struct uc_node *list,
                                const struct uc_node *end, const struct uc_node *rest) {
  if (list == end)
    return rest;
  struct uc_node *copy = uc_wrap(work, list, list->body);
  copy->next = uc_splice(work, list->next, end, rest);
  return copy;
}

struct uc_node uc_coarsen(struct uc_work *work, const struct uc_node *loop, enum uc_node_kind kind,
                          unsigned size) {
  isl_union_pw_aff *index = isl_union_pw_aff_copy(loop->index);
  if (index)
    index = isl_union_pw_aff_floor(isl_union_pw_aff_scale_down_val(
        index, isl_val_int_from_ui(isl_union_pw_aff_get_ctx(index), size)));
  return (struct uc_node){.kind = kind, .index = uc_own_index(work, index), .source = loop->source};
}

bool uc_holds_loop(const struct uc_node *list) {
  while (list && (list->kind == UC_STATEMENT || list->kind == UC_COPIES))
    list = list->next;
  return list;
}

const struct uc_node *uc_only_child(const struct uc_node *loop) {
  return loop->body->kind == UC_LOOP && !loop->body->next ? loop->body : NULL;
}

static isl_union_set *all_instances(const struct uc_node *list) {
  isl_union_set *instances = uc_instances(list);
  while ((list = list->next))
    instances = isl_union_set_union(instances, uc_instances(list));
  return instances;
}

isl_union_set *uc_instances(const struct uc_node *node) {
  return node->body ? all_instances(node->body)
                    : isl_union_set_from_set(isl_set_copy(node->instances));
}

/* The other kinds of loop only repeat what these say. */
static bool has_dimension(const struct uc_node *loop) {
  return loop->kind != UC_TILES && loop->kind != UC_GROUPS;
}

isl_map *uc_iterations(const struct uc_path *path, isl_set *instances) {
  isl_map *iterations = isl_map_from_domain(isl_set_copy(instances));
  for (; path; path = path->outer) {
    if (!has_dimension(path->loop))
      continue;
    isl_space *space = isl_space_from_domain(isl_set_get_space(instances));
    isl_pw_aff *index = isl_union_pw_aff_extract_pw_aff(path->loop->index,
                                                        isl_space_add_dims(space, isl_dim_out, 1));
    iterations = isl_map_flat_range_product(isl_map_from_pw_aff(index), iterations);
  }
  return iterations;
}

unsigned uc_dimension_of(const struct uc_path *path, const struct uc_node *loop) {
  while (path->loop != loop)
    path = path->outer;
  unsigned dimension = 0;
  while ((path = path->outer))
    dimension += has_dimension(path->loop);
  return dimension;
}

static isl_multi_union_pw_aff *order_of(const struct uc_node *loop) {
  return isl_multi_union_pw_aff_from_union_pw_aff(isl_union_pw_aff_copy(loop->index));
}

/* Takes `pairs`. */
static bool is_empty(isl_union_map *pairs) {
  const bool empty = isl_union_map_is_empty(pairs) == isl_bool_true;
  isl_union_map_free(pairs);
  return empty;
}

static bool respects(const struct uc_node *list, isl_union_map *pairs);

/* Takes `pairs`, all of which lie within the node. */
static bool node_respects(const struct uc_node *node, isl_union_map *pairs) {
  if (!node->body)
    return is_empty(pairs);
  if (is_empty(
          isl_union_map_lex_gt_at_multi_union_pw_aff(isl_union_map_copy(pairs), order_of(node))))
    return respects(node->body, isl_union_map_eq_at_multi_union_pw_aff(pairs, order_of(node)));
  isl_union_map_free(pairs);
  return false;
}

/* Takes `pairs`, all of which lie within the list. */
static bool respects(const struct uc_node *list, isl_union_map *pairs) {
  for (; list->next && isl_union_map_is_empty(pairs) == isl_bool_false; list = list->next) {
    isl_union_map *into =
        isl_union_map_intersect_range(isl_union_map_copy(pairs), uc_instances(list));
    const bool is_first = is_empty(
        isl_union_map_intersect_domain(isl_union_map_copy(into), all_instances(list->next)));
    if (!node_respects(list, into) || !is_first) {
      isl_union_map_free(pairs);
      return false;
    }
    pairs = isl_union_map_intersect_domain(pairs, all_instances(list->next));
    pairs = isl_union_map_intersect_range(pairs, all_instances(list->next));
  }
  return list->next ? is_empty(pairs) : node_respects(list, pairs);
}

bool uc_is_legal(struct uc_work *work, const struct uc_path *path, const struct uc_node *list) {
  isl_union_map *pairs = isl_union_map_copy(work->dependences);
  pairs = isl_union_map_intersect_domain(pairs, all_instances(list));
  pairs = isl_union_map_intersect_range(pairs, all_instances(list));
  for (; path; path = path->outer)
    pairs = isl_union_map_eq_at_multi_union_pw_aff(pairs, order_of(path->loop));
  return respects(list, pairs);
}

const struct uc_node *uc_apply_to_each(struct uc_work *work, const struct uc_path *path,
                                       const struct uc_node *list, uc_rule *rule) {
  if (!list)
    return NULL;
  const struct uc_node *first = uc_wrap(work, list, list->body);
  if (first->body)
    first = rule(work, path, first);
  return uc_splice(work, first, NULL, uc_apply_to_each(work, path, list->next, rule));
}

const struct uc_node *uc_apply_inside(struct uc_work *work, const struct uc_path *path,
                                      const struct uc_node *loop, uc_rule *rule) {
  const struct uc_path inside = {loop, path};
  return uc_wrap(work, loop, uc_apply_to_each(work, &inside, loop->body, rule));
}
