/* Turns isl's schedules into trees and back. On the way back each loop is given the metadata of the
 * loop that it stems from, and with that its settings and its place in the source. */
#include "passes/hints.h"
#include "passes/polly/tree.h"
#include <isl/schedule_node.h>

struct tracing {
  struct uc_work *work;
  struct uc_node *loop;
  isl_size deepest;
};

static struct uc_nest_loop *entry_of(struct uc_nest *nest, struct uc_loop *loop) {
  struct uc_nest_loop *entry = nest->loops;
  while (entry && entry->loop != loop)
    entry = entry->next;
  return entry;
}

/* A loop stems from the innermost loop that its index depends on, in its deepest statement. */
static isl_stat trace_piece(isl_set *instances, isl_aff *index, void *data) {
  struct tracing *tracing = data;
  const isl_size depth = isl_set_dim(instances, isl_dim_set);
  unsigned terms = 0;
  for (isl_size i = 0; i < depth; i++) {
    if (isl_aff_involves_dims(index, isl_dim_in, i, 1) != isl_bool_true)
      continue;
    if (depth > tracing->deepest)
      tracing->loop->source = entry_of(tracing->work->nest, uc_statement_loop(instances, i));
    terms++;
  }
  tracing->loop->is_skewed |= terms > 1;
  if (terms && depth > tracing->deepest)
    tracing->deepest = depth;
  isl_set_free(instances);
  isl_aff_free(index);
  return isl_stat_ok;
}

static isl_stat trace_statement(isl_pw_aff *index, void *tracing) {
  const isl_stat status = isl_pw_aff_foreach_piece(index, trace_piece, tracing);
  isl_pw_aff_free(index);
  return status;
}

static const struct uc_node *read_band(struct uc_work *work, isl_schedule_node *band,
                                       const struct uc_node *body) {
  isl_multi_union_pw_aff *indices = isl_schedule_node_band_get_partial_schedule(band);
  for (isl_size i = isl_schedule_node_band_n_member(band); body && i > 0; i--) {
    isl_union_pw_aff *index = uc_own_index(work, isl_multi_union_pw_aff_get_at(indices, i - 1));
    struct uc_node *loop = uc_wrap(work, &(struct uc_node){.kind = UC_LOOP, .index = index}, body);
    isl_union_pw_aff_foreach_pw_aff(index, trace_statement, &(struct tracing){work, loop, 0});
    body = loop;
  }
  isl_multi_union_pw_aff_free(indices);
  return body;
}

static const struct uc_node *read_leaf(struct uc_work *work, isl_schedule_node *leaf) {
  isl_union_set *domain = isl_schedule_node_get_domain(leaf);
  isl_set_list *statements = isl_union_set_get_set_list(domain);
  const struct uc_node *list = NULL;
  for (isl_size i = isl_set_list_size(statements); i > 0; i--) {
    struct uc_node statement = {.instances =
                                    uc_own_set(work, isl_set_list_get_at(statements, i - 1))};
    list = uc_splice(work, &statement, NULL, list);
  }
  isl_set_list_free(statements);
  isl_union_set_free(domain);
  return list;
}

/* Takes `node`. */
static const struct uc_node *read_node(struct uc_work *work, isl_schedule_node *node) {
  const struct uc_node *list = NULL;
  for (isl_size i = isl_schedule_node_n_children(node); i > 0; i--)
    list = uc_splice(work, read_node(work, isl_schedule_node_get_child(node, i - 1)), NULL, list);
  if (isl_schedule_node_get_type(node) == isl_schedule_node_band)
    list = read_band(work, node, list);
  else if (isl_schedule_node_get_type(node) == isl_schedule_node_leaf)
    list = read_leaf(work, node);
  isl_schedule_node_free(node);
  return list;
}

const struct uc_node *uc_read_schedule(struct uc_work *work, isl_schedule *schedule) {
  return read_node(work, isl_schedule_get_root(schedule));
}

static bool is_side_loop(const struct uc_path *path) {
  if (path->loop->kind == UC_TILES)
    return true;
  while (path && path->loop->kind != UC_LEFTOVER)
    path = path->outer;
  return path;
}

/* Whether the list holds no loop, and only statements that were written directly in `source`. */
static bool is_body_of(const struct uc_nest_loop *source, const struct uc_node *list) {
  if (!list)
    return true;
  const bool is_own = list->body
                          ? list->kind == UC_COPIES && is_body_of(source, list->body)
                          : isl_set_dim(list->instances, isl_dim_set) == (int)source->depth + 1 &&
                                uc_statement_loop(list->instances, source->depth) == source->loop;
  return is_own && is_body_of(source, list->next);
}

/* A pragma that asks for vectors lets LLVM reorder floating-point sums, so it must not reach any
 * that it did not reach as written. */
static bool inherits_vectorizing(const struct uc_path *path) {
  const struct uc_node *loop = path->loop;
  return loop->source && loop->source->is_innermost && !loop->is_skewed && !is_side_loop(path) &&
         is_body_of(loop->source, loop->body);
}

static uint64_t copies_in(const struct uc_node *body) {
  return body->kind == UC_COPIES ? body->factor * copies_in(body->body) : 1;
}

static isl_id *mark_for(struct uc_work *work, const struct uc_path *path) {
  const struct uc_node *loop = path->loop;
  struct uc_loop *model = (loop->source ? loop->source : work->nest->loops)->loop;
  const uint64_t copies = copies_in(loop->body);
  uc_mark_rewritten(model, work->has_polly || loop->kind != UC_LOOP || copies > 1);
  if (copies > 1)
    uc_set_hint(model, UC_HINT_INNER_COPIES, copies * uc_hint(model, UC_HINT_INNER_COPIES, 1));
  if (loop->kind == UC_GROUPS)
    uc_drop_hints(model, UC_LLVM_JAM);
  if (uc_holds_loop(loop->body)) {
    uc_drop_hints(model, UC_LLVM_INTERLEAVE);
    uc_drop_hints(model, UC_LLVM_DISTRIBUTE);
  }
  if (!inherits_vectorizing(path) && uc_hint(model, UC_LLVM_WIDTH, 0) != 1) {
    uc_drop_hints(model, UC_LLVM_VECTORIZE_ALL);
    uc_drop_hints(model, UC_LLVM_AFTER_DISTRIBUTE);
  }
  /* The verdict on a source loop, and its unroll factor, go to the loop that does its work. */
  if (!loop->source || is_side_loop(path)) {
    uc_drop_hints(model, UC_LLVM_UNROLL);
    uc_set_flag(model, UC_LLVM_UNROLL_DISABLE);
    uc_mark_side_loop(model);
  }
  return uc_scop_mark(work->scop, model);
}

static isl_schedule *write_list(struct uc_work *work, const struct uc_path *path,
                                const struct uc_node *list);

static isl_schedule *write_node(struct uc_work *work, const struct uc_path *path,
                                const struct uc_node *node) {
  if (!node->body)
    return isl_schedule_from_domain(uc_instances(node));
  const struct uc_path inside = {node, path};
  isl_union_pw_aff *index = isl_union_pw_aff_intersect_domain_union_set(
      isl_union_pw_aff_copy(node->index), isl_union_set_universe(uc_instances(node)));
  isl_schedule *schedule = isl_schedule_insert_partial_schedule(
      write_list(work, &inside, node->body), isl_multi_union_pw_aff_from_union_pw_aff(index));
  isl_schedule_node *band = isl_schedule_node_child(isl_schedule_get_root(schedule), 0);
  isl_schedule_free(schedule);
  if (node->kind == UC_COPIES) {
    band = isl_schedule_node_band_member_set_ast_loop_type(band, 0, isl_ast_loop_unroll);
  } else {
    /* Iterations that only some statements have get loops of their own, not a test in each. */
    if (node->is_fused || (node->body->next && !uc_holds_loop(node->body)))
      band = isl_schedule_node_band_member_set_ast_loop_type(band, 0, isl_ast_loop_separate);
    band = isl_schedule_node_insert_mark(band, mark_for(work, &inside));
  }
  schedule = isl_schedule_node_get_schedule(band);
  isl_schedule_node_free(band);
  return schedule;
}

static isl_schedule *write_list(struct uc_work *work, const struct uc_path *path,
                                const struct uc_node *list) {
  isl_schedule *schedule = write_node(work, path, list);
  while ((list = list->next))
    schedule = isl_schedule_sequence(schedule, write_node(work, path, list));
  return schedule;
}

isl_schedule *uc_write_schedule(struct uc_work *work, const struct uc_node *list) {
  return write_list(work, NULL, list);
}
