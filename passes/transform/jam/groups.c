#include "passes/transform/jam/groups.h"

/* An index that is bounded by no more than this stands for its whole range. */
enum { SMALL_RANGE = 1 << 20 };

unsigned uc_last_run(const struct uc_jam_nest *nest, const struct uc_jam_value *value) {
  return value->block->loop
             ? uc_jam_value(nest, LLVMGetBasicBlockTerminator(nest->region_end))->position
             : value->position;
}

bool uc_walks_with(struct uc_jam_nest *nest, const struct uc_jam_value *one,
                   const struct uc_jam_value *other) {
  return nest->loop_count == 2 && one->block->loop && other->block->loop &&
         one->address->base->variance != UC_FROM_BODY &&
         !uc_subtract(&nest->algebra, one->address->base, other->address->base)->count &&
         uc_are_equal(one->address->step[1], other->address->step[1]);
}

struct uc_interval uc_joined_offsets(const struct uc_access_group *one,
                                     const struct uc_access_group *other) {
  int64_t shift = other->origin->address->base->constant - one->origin->address->base->constant;
  int64_t min = other->offsets.min + shift, max = other->offsets.max + shift;
  return (struct uc_interval){min < one->offsets.min ? min : one->offsets.min,
                              max > one->offsets.max ? max : one->offsets.max};
}

bool uc_is_same_form(const struct uc_jam_nest *nest, const struct uc_jam_value *one,
                     const struct uc_jam_value *other) {
  return uc_are_equal(one->address->base, other->address->base) &&
         uc_access_size(nest, one->ir) == uc_access_size(nest, other->ir) &&
         uc_has_same_steps(nest, one->address, other->address);
}

/* Replaces small indices by their bounds. Returns what is left that the body computes. */
static uc_term bound_indices(struct uc_jam_nest *nest, struct uc_affine *form,
                             struct uc_interval *slack) {
  struct uc_algebra *algebra = &nest->algebra;
  uc_term base = form->base, loose = uc_constant(algebra, 0);
  for (unsigned i = 0; i < base->count; i++) {
    if (base->summands[i].atom->variance != UC_FROM_BODY)
      continue;
    uc_term part = uc_summand_of(algebra, base, i);
    struct uc_interval range = uc_range_of(part);
    if (range.min < -SMALL_RANGE || range.max > SMALL_RANGE) {
      loose = uc_add(algebra, loose, part);
      continue;
    }
    form->base = uc_subtract(algebra, form->base, part);
    slack->min += range.min;
    slack->max += range.max;
  }
  return loose;
}

static struct uc_span span_of(struct uc_jam_nest *nest, const struct uc_affine *form,
                              struct uc_interval slack, bool one_lane) {
  struct uc_span span = uc_extremes(nest, form, one_lane);
  return (struct uc_span){uc_offset(&nest->algebra, span.low, slack.min),
                          uc_offset(&nest->algebra, span.high, slack.max)};
}

struct uc_span uc_hull(struct uc_jam_nest *nest, struct uc_span one, struct uc_span other) {
  return (struct uc_span){uc_minimum(&nest->algebra, one.low, other.low),
                          uc_maximum(&nest->algebra, one.high, other.high)};
}

/* Parts of one array that lie a run-time distance apart stay apart, as a store may lie between. */
static bool belongs_to(struct uc_jam_nest *nest, const struct uc_access_group *group,
                       const struct uc_access_group *single) {
  const struct uc_affine *one = group->first->address, *other = single->first->address;
  return one->root == other->root && group->is_early == single->is_early &&
         group->is_store == single->is_store && uc_are_equal(group->loose, single->loose) &&
         uc_are_equal(one->step[0], other->step[0]) &&
         (one->base->variance == UC_FROM_BODY || !uc_is_constant(one->step[0], 0) ||
          !uc_subtract(&nest->algebra, one->base, other->base)->count);
}

struct uc_access_group *uc_group_of(struct uc_jam_nest *nest, struct uc_access_groups *groups,
                                    struct uc_jam_value *access) {
  struct uc_access_group *group = *uc_slot(nest->pool, groups, (uintptr_t)access);
  if (group)
    return group;
  struct uc_affine form = *uc_jam_address(nest, access);
  struct uc_interval slack = {0, (int64_t)uc_access_size(nest, access->ir)};
  struct uc_access_group single = {.first = access,
                                   .origin = access,
                                   .loose = bound_indices(nest, &form, &slack),
                                   .is_early = uc_is_early_access(access),
                                   .is_store = LLVMIsAStoreInst(access->ir),
                                   .has_one_form = access->address->base->variance != UC_FROM_BODY,
                                   .has_one_walk = uc_walks_with(nest, access, access),
                                   .offsets = slack,
                                   .last_position = uc_last_run(nest, access)};
  single.block = span_of(nest, &form, slack, false);
  single.lane = span_of(nest, &form, slack, true);
  for (group = groups->at; group < groups->at + groups->count && !belongs_to(nest, group, &single);)
    group++;
  if (group == groups->at + UC_MOST_GROUPS)
    return NULL;
  if (group == groups->at + groups->count) {
    groups->at[groups->count++] = single;
  } else {
    group->has_one_form &= uc_is_same_form(nest, group->first, access);
    group->has_one_walk &= uc_walks_with(nest, group->origin, access);
    if (group->has_one_walk)
      group->offsets = uc_joined_offsets(group, &single);
    group->block = uc_hull(nest, group->block, single.block);
    group->lane = uc_hull(nest, group->lane, single.lane);
    group->first = access < group->first ? access : group->first;
    if (single.last_position > group->last_position)
      group->last_position = single.last_position;
  }
  return *uc_slot(nest->pool, groups, (uintptr_t)access) = group;
}

bool uc_is_member(const struct uc_jam_nest *nest, const struct uc_access_groups *groups,
                  const struct uc_jam_value *access, const struct uc_access_group *one,
                  const struct uc_access_group *other) {
  const struct uc_access_group *group = *uc_slot(nest->pool, groups, (uintptr_t)access);
  return group == one || group == other;
}
