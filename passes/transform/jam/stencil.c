/* A stencil in place reads the rows of the lanes beside it. Lanes that take turns within each inner
 * iteration keep that order, unless one needs what an earlier lane only reaches later. */
#include "passes/transform/jam/groups.h"

enum { FURTHEST_ROW = 4, FURTHEST_COLUMN = 1 << 20 };

struct place {
  const struct uc_jam_value *access;
  int64_t row, column; /* From the origin's; the column in bytes. */
};

/* Takes the row that leaves the least constant over. */
static bool locate(struct uc_jam_nest *nest, const struct uc_affine *origin, struct place *place) {
  uc_term distance = uc_subtract(&nest->algebra, place->access->address->base, origin->base);
  int64_t least = FURTHEST_COLUMN;
  for (int64_t row = -FURTHEST_ROW; row <= FURTHEST_ROW; row++) {
    uc_term rest = uc_add_scaled(&nest->algebra, distance, origin->step[0], -row);
    if (rest->count || rest->constant <= -least || rest->constant >= least)
      continue;
    place->row = row;
    place->column = rest->constant;
    least = rest->constant < 0 ? -rest->constant : rest->constant;
  }
  return least < FURTHEST_COLUMN;
}

/* The two meet where the lane of `lower` comes first. It must not get there in a later iteration.
 */
static bool comes_in_turn(const struct uc_jam_nest *nest, const struct place *lower,
                          const struct place *upper) {
  uc_term step = lower->access->address->step[1];
  if (!lower->access->block->loop || !upper->access->block->loop || step->count ||
      !uc_are_equal(step, upper->access->address->step[1]) || !step->constant ||
      step->constant < -FURTHEST_COLUMN || step->constant > FURTHEST_COLUMN)
    return false;
  int64_t lead = lower->column + step->constant - upper->column;
  return step->constant > 0 ? lead >= (int64_t)uc_access_size(nest, upper->access->ir)
                            : -lead >= (int64_t)uc_access_size(nest, lower->access->ir);
}

uc_term uc_stencil_margin(struct uc_jam_nest *nest, const struct uc_access_groups *groups,
                          const struct uc_access_group *one, const struct uc_access_group *other) {
  struct uc_algebra *algebra = &nest->algebra;
  const struct uc_affine *origin = one->origin->address;
  if (nest->loop_count != 2 || nest->loops[1].header != nest->loops[1].latch || !one->is_early ||
      !other->is_early)
    return NULL;
  struct place *places = UC_NEW(nest->pool, struct place, nest->value_count), *end = places;
  struct uc_span row = {0};
  UC_EACH_JAM_VALUE(access, nest) {
    if (!uc_is_member(nest, groups, access, one, other))
      continue;
    end->access = access;
    if (access->is_hoisted || access->address->base->variance == UC_FROM_BODY ||
        !locate(nest, origin, end))
      return NULL;
    struct uc_affine moved = *access->address;
    moved.base = uc_offset(algebra, origin->base, end++->column);
    struct uc_span span = uc_extremes(nest, &moved, true);
    span.high = uc_offset(algebra, span.high, (int64_t)uc_access_size(nest, access->ir));
    row = row.low ? uc_hull(nest, row, span) : span;
  }
  for (const struct place *lower = places; lower < end; lower++)
    for (const struct place *upper = places; upper < end; upper++)
      if (lower->row > upper->row &&
          (LLVMIsAStoreInst(lower->access->ir) || LLVMIsAStoreInst(upper->access->ir)) &&
          !comes_in_turn(nest, lower, upper))
        return NULL;
  uc_term spare = uc_subtract(algebra, uc_magnitude(algebra, origin->step[0]),
                              uc_subtract(algebra, row.high, row.low));
  /* In a single iteration, a load that has a source in its own lane could pass for another row's.
   */
  return uc_minimum(algebra, spare, uc_offset(algebra, nest->loops[1].last, -1));
}
