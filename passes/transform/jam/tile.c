/* Register tiles over two outer loops, such as a matrix product's rows and columns: what the rows
 * have in common is loaded once for several of them.
 *
 * A tile is two jams. The rows go into scalar lanes, and the copy of the loop over the columns that
 * results goes into vector lanes. The checks of the first serve both. Rows that are left over take
 * the original loop, whose columns are jammed alone. */
#include "passes/hints.h"
#include "passes/transform/jam/choice.h"
#include "passes/transform/jam/groups.h"
#include "passes/transform/jam/jam.h"

#define HINT UC_HINT "tile"

enum {
  MOST_ROWS = 8,
  /* clang may unroll a shorter loop of constant length, which the estimate cannot foresee. */
  FEWEST_CONSTANT_TRIPS = 128,
};

/* A larger tile leaves more rows and columns over than the estimate shows. */
static const double LARGER_MUST_GAIN = 1.05;

/* Whether the store has an element of its own for each column, which is read only before it. */
static bool owns_element(struct uc_jam_nest *rows, const struct uc_jam_value *store) {
  bool owns = uc_direction_along(rows, store, 1);
  for (unsigned d = 2; d < rows->loop_count; d++)
    owns &= uc_is_constant(store->address->step[d], 0);
  UC_EACH_JAM_VALUE(load, rows) {
    if (load->is_live && LLVMIsALoadInst(load->ir) && uc_is_same_form(rows, load, store))
      owns &= load < store && load->block->loop <= 1;
  }
  return owns;
}

/* Whether the checks on a block of rows also keep all its columns apart. */
static bool has_independent_columns(struct uc_jam_nest *rows) {
  if (rows->obstacle || rows->loop_count < 3 || rows->is_sequenced || rows->mixes_elements ||
      rows->late_checks || rows->skips_first)
    return false;
  for (unsigned d = 2; d < rows->loop_count; d++)
    if (!uc_jam_contains(rows, 1, d))
      return false;
  UC_EACH_JAM_VALUE(store, rows) {
    if (LLVMIsAStoreInst(store->ir) && store->block->loop &&
        !(store->is_live && owns_element(rows, store)))
      return false;
  }
  return true;
}

static struct uc_loop_facts *columns_of(struct uc_loop_facts *rows) {
  struct uc_loop_facts *inner = rows->children;
  while (inner->loop != uc_jam_choice_for(rows)->nest->loops[1].loop)
    inner = inner->sibling;
  return inner;
}

static void propose(struct uc_search *search, struct uc_loop_facts *facts) {
  const struct uc_jam_choice *rows = uc_jam_choice_for(facts);
  if (!rows->nest || !has_independent_columns(rows->nest))
    return;
  struct uc_loop_facts *inner = columns_of(facts);
  const struct uc_jam_choice *columns = uc_jam_choice_for(inner);
  if (!columns->shape.lanes || columns->nest->loop_count + 1 != rows->nest->loop_count ||
      columns->nest->skips_first || !columns->allows_vectors)
    return;
  uc_term last = columns->nest->loops[uc_busiest_loop(columns->nest)].last;
  if (!last->count && last->constant + 1 < FEWEST_CONSTANT_TRIPS)
    return;
  struct uc_jam_shape best = {0};
  struct uc_gain gain = {.speedup = 1};
  for (unsigned tile = 2; tile <= rows->most_lanes && tile <= MOST_ROWS; tile *= 2)
    for (unsigned lanes = UC_FEWEST_VECTOR_LANES;
         lanes <= columns->most_lanes && uc_cap_lanes(inner, tile * lanes) == tile * lanes;
         lanes *= 2) {
      struct uc_jam_shape shape = {.lanes = lanes, .is_vector = true, .tile = tile};
      struct uc_gain estimate =
          uc_estimate_tile(rows->nest, columns->nest, &columns->shape, &shape);
      if (estimate.speedup > gain.speedup * LARGER_MUST_GAIN) {
        gain = estimate;
        best = shape;
      }
    }
  if (!best.lanes)
    return;
  const struct uc_plan *plan =
      uc_extend(facts->tree->pool, NULL, &uc_register_tile, facts->loop, uc_pack_shape(&best));
  uc_propose(search, (struct uc_candidate){.plan = plan,
                                           .gain = {gain.speedup * columns->gain.speedup,
                                                    gain.growth + columns->gain.growth},
                                           .evidence = UC_GUARDED});
}

static void commit(struct uc_loop_facts *facts, const struct uc_plan *plan) {
  if (!uc_planned(plan, &uc_register_tile, facts->loop))
    return;
  struct uc_loop_facts *inner = columns_of(facts);
  uc_set_hint(inner->loop, uc_unroll_and_jam.hint, uc_pack_shape(&uc_jam_choice_for(inner)->shape));
}

static bool jam_rows(struct uc_function *function, struct uc_loop *loop, unsigned value) {
  struct uc_pool *pool = uc_pool_new();
  struct uc_jam_nest *rows = uc_analyse_jam(function, loop, false, pool);
  bool is_possible = has_independent_columns(rows);
  if (is_possible) {
    struct uc_jam_shape columns = uc_unpack_shape(value), shape = columns;
    shape.lanes = columns.tile;
    shape.tile = columns.lanes;
    shape.is_vector = false;
    uc_settle_nest(function, loop);
    LLVMBasicBlockRef header = uc_build_jam(rows, &shape);
    uc_run_passes(function, "no-op-function");
    columns.fewest_iterations = 0;
    uc_set_hint(uc_loop_of(function, header), uc_unroll_and_jam.hint, uc_pack_shape(&columns));
  }
  uc_pool_free(pool);
  return is_possible;
}

static bool apply(struct uc_function *function) {
  uc_apply_jams(function, HINT, jam_rows);
  return false;
}

static void describe(FILE *out, unsigned value) {
  struct uc_jam_shape shape = uc_unpack_shape(value);
  fprintf(out, "unrolled by %u and jammed, in register tiles of %u by %u", shape.tile, shape.tile,
          shape.lanes);
}

const struct uc_transformation uc_register_tile = {.hint = HINT,
                                                   .outcome = "UnrolledAndJammed",
                                                   .propose = propose,
                                                   .commit = commit,
                                                   .apply = apply,
                                                   .describe = describe};
