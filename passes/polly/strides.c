/* How the statements of a tree move through their arrays. */
#include "passes/polly/steps.h"
#include <stdlib.h>

/* In elements. A longer step does not count as one along a row, nor a shorter one as a row. */
enum { LONGEST_STEP = 4, SHORTEST_ROW = 8 };

/* Maps each instance to the one that `dimension` alone advances it to. */
static isl_map *successors(const struct uc_path *path, isl_set *instances, unsigned dimension) {
  isl_map *iterations = uc_iterations(path, instances);
  isl_multi_aff *step =
      isl_multi_aff_identity_on_domain_space(isl_space_range(isl_map_get_space(iterations)));
  isl_aff *advanced = isl_aff_add_constant_si(isl_multi_aff_get_at(step, dimension), 1);
  step = isl_multi_aff_set_at(step, dimension, advanced);
  isl_map *back = isl_map_reverse(isl_map_copy(iterations));
  return isl_map_apply_range(isl_map_apply_range(iterations, isl_map_from_multi_aff(step)), back);
}

static bool stays_within(isl_set *steps, int elements) {
  const isl_size rank = isl_set_dim(steps, isl_dim_set);
  isl_set *box = isl_set_universe(isl_set_get_space(steps));
  for (isl_size i = 0; i < rank; i++) {
    const int reach = i == rank - 1 ? elements : 0;
    box = isl_set_upper_bound_si(isl_set_lower_bound_si(box, isl_dim_set, i, -reach), isl_dim_set,
                                 i, reach);
  }
  const bool within = isl_set_is_subset(steps, box) == isl_bool_true;
  isl_set_free(box);
  return within;
}

static void add_statement(struct uc_moves *moves, isl_map *next, isl_set *instances) {
  isl_map *access;
  bool is_write;
  for (size_t i = 0; next && (access = uc_statement_access(instances, i, &is_write)); i++) {
    isl_map *moved = isl_map_apply_domain(isl_map_copy(next), isl_map_copy(access));
    isl_set *steps = isl_map_deltas(isl_map_apply_range(moved, access));
    if (stays_within(steps, 0)) {
      moves->still++;
      moves->still_writes += is_write;
    } else if (stays_within(steps, LONGEST_STEP)) {
      moves->along++;
    } else {
      moves->across++;
      moves->across_writes += is_write;
    }
    isl_set_free(steps);
  }
  isl_map_free(next);
}

static void add_moves(struct uc_moves *moves, const struct uc_path *path,
                      const struct uc_node *loop) {
  const bool has_deeper = uc_holds_loop(path->loop->body);
  for (const struct uc_node *node = path->loop->body; node; node = node->next)
    if (node->body && node->kind != UC_LEFTOVER)
      add_moves(moves, &(struct uc_path){node, path}, loop);
    else if (!node->body && !has_deeper)
      add_statement(moves, successors(path, node->instances, uc_dimension_of(path, loop)),
                    node->instances);
}

struct uc_moves uc_moves_of(const struct uc_path *path, const struct uc_node *loop) {
  struct uc_moves moves = {0};
  add_moves(&moves, &(struct uc_path){loop, path}, loop);
  return moves;
}

static long coefficient(isl_aff *subscript, int dimension) {
  isl_val *value = isl_aff_get_coefficient_val(subscript, isl_dim_in, dimension);
  const long number = labs(isl_val_get_num_si(value));
  isl_val_free(value);
  return number;
}

/* The instances at which the part of the subscript below a row of this length leaves that row. */
static isl_set *beyond_row(isl_aff *subscript, long row) {
  isl_aff *column = isl_aff_copy(subscript);
  for (isl_size i = 0; i < isl_aff_dim(subscript, isl_dim_in); i++)
    if (coefficient(subscript, i) >= row)
      column = isl_aff_set_coefficient_si(column, isl_dim_in, i, 0);
  if (!column)
    return NULL;
  isl_val *length = isl_val_int_from_si(isl_aff_get_ctx(column), row);
  column = isl_aff_set_constant_val(
      column, isl_val_mod(isl_aff_get_constant_val(column), isl_val_copy(length)));
  isl_aff *excess = isl_aff_add_constant_val(column, isl_val_neg(length));
  return isl_pw_aff_nonneg_set(isl_pw_aff_from_aff(excess));
}

struct overruns {
  isl_set *found, *instances;
};

static isl_stat add_overruns(isl_set *piece, isl_multi_aff *element, void *data) {
  struct overruns *overruns = data;
  const isl_size rank = isl_multi_aff_size(element);
  isl_aff *subscript = rank > 0 ? isl_multi_aff_get_at(element, rank - 1) : NULL;
  const bool is_plain = isl_aff_involves_dims(subscript, isl_dim_param, 0,
                                              isl_aff_dim(subscript, isl_dim_param)) == 0;
  for (isl_size i = 0; is_plain && i < isl_aff_dim(subscript, isl_dim_in); i++) {
    const long row = coefficient(subscript, i);
    if (row < SHORTEST_ROW)
      continue;
    isl_set *beyond = isl_set_params(
        isl_set_intersect(beyond_row(subscript, row), isl_set_copy(overruns->instances)));
    /* If that always happens, the array has no such rows. */
    isl_set *running = isl_set_params(isl_set_copy(overruns->instances));
    if (isl_set_is_subset(running, beyond) == isl_bool_false)
      overruns->found = isl_set_union(overruns->found, isl_set_copy(beyond));
    isl_set_free(running);
    isl_set_free(beyond);
  }
  isl_aff_free(subscript);
  isl_multi_aff_free(element);
  isl_set_free(piece);
  return isl_stat_ok;
}

static isl_set *overruns_in(const struct uc_node *list, isl_set *found) {
  for (; list && found; list = list->next) {
    struct overruns overruns = {overruns_in(list->body, found), list->instances};
    isl_map *access;
    bool is_write;
    for (size_t i = 0;
         list->instances && (access = uc_statement_access(list->instances, i, &is_write)); i++) {
      if (is_write && isl_map_is_single_valued(access) == isl_bool_true) {
        isl_pw_multi_aff *element = isl_pw_multi_aff_from_map(isl_map_copy(access));
        isl_pw_multi_aff_foreach_piece(element, add_overruns, &overruns);
        isl_pw_multi_aff_free(element);
      }
      isl_map_free(access);
    }
    found = overruns.found;
  }
  return found;
}

isl_set *uc_overruns(const struct uc_node *list, isl_set *context) {
  isl_set *none = isl_set_empty(isl_set_get_space(context));
  return isl_set_coalesce(isl_set_gist(overruns_in(list, none), context));
}
