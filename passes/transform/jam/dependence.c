/* Jamming moves a lane's region ahead of what earlier lanes still have to do. So an access of the
 * region must miss every other lane's stores, and a store there their loads too. What alias
 * analysis cannot rule out is checked at run time, on the ranges that a block touches. */
#include "passes/llvm/lanes.h"
#include "passes/transform/jam/groups.h"

enum { MOST_PAIRS = 20, SAMPLES = 24 };

bool uc_is_early_access(const struct uc_jam_value *value) {
  return uc_address_of(value->ir) && (value->is_live || value->is_hoisted);
}

static bool moves_inside(const struct uc_jam_nest *nest, const struct uc_affine *form) {
  for (unsigned d = 1; d < nest->loop_count; d++)
    if (!uc_is_constant(form->step[d], 0))
      return true;
  return false;
}

/* Where the last of the values that a term reads is computed. */
struct readiness {
  unsigned position;
  bool is_in_loop;
};

static void note_leaf(struct uc_jam_nest *nest, struct uc_jam_value *leaf, void *data) {
  (void)nest;
  struct readiness *readiness = data;
  if (leaf->hoisting == UC_NOT_HOISTABLE && leaf->position > readiness->position)
    readiness->position = leaf->position;
  readiness->is_in_loop |= leaf->hoisting == UC_NOT_HOISTABLE && leaf->block->loop;
}

static struct readiness readiness_of(struct uc_jam_nest *nest, uc_term term) {
  struct readiness readiness = {0};
  uc_each_leaf(nest, term, note_leaf, &readiness);
  return readiness;
}

/* A store to one place, as of a sum that is kept in the output, is needed only the last time. */
static bool can_wait(struct uc_jam_nest *nest, struct uc_jam_value *store) {
  const struct uc_affine *address = uc_jam_address(nest, store);
  if (!store->block->is_certain || moves_inside(nest, address) ||
      readiness_of(nest, address->base).is_in_loop)
    return false;
  UC_EACH_JAM_VALUE(load, nest) {
    if (LLVMIsALoadInst(load->ir) && load->block->in_region &&
        uc_last_run(nest, load) > store->position &&
        uc_are_equal(uc_jam_address(nest, load)->base, address->base) &&
        !moves_inside(nest, load->address))
      return false;
  }
  return true;
}

void uc_defer_stores(struct uc_jam_nest *nest) {
  UC_EACH_JAM_VALUE(value, nest) {
    if (LLVMIsAStoreInst(value->ir) && value->block->in_region && !can_wait(nest, value))
      nest->has_stores = true;
  }
  UC_EACH_JAM_VALUE(value, nest) {
    value->is_deferred =
        LLVMIsAStoreInst(value->ir) && value->block->in_region && !nest->has_stores;
  }
  if (nest->has_stores && nest->is_ragged)
    uc_jam_refuse(nest, UC_JAM_BOUND, LLVMGetBasicBlockTerminator(nest->loops[1].latch));
}

/* At least 0 if they do not overlap. */
static uc_term gap(struct uc_jam_nest *nest, struct uc_span one, struct uc_span other) {
  return uc_maximum(&nest->algebra, uc_subtract(&nest->algebra, one.low, other.high),
                    uc_subtract(&nest->algebra, other.low, one.high));
}

/* A hoisted load runs before the first block's checks, and what it gives may be dereferenced. */
static bool confirm(struct uc_jam_nest *nest, struct uc_jam_value *load,
                    struct uc_jam_value *store) {
  if (!load->is_hoisted || load->hoisting != UC_HOISTABLE || store > load)
    return true;
  struct uc_algebra *algebra = &nest->algebra;
  uc_term read = load->address->base, written = store->address->base;
  uc_term apart =
      gap(nest,
          (struct uc_span){read, uc_offset(algebra, read, (int64_t)uc_access_size(nest, load->ir))},
          (struct uc_span){written,
                           uc_offset(algebra, written, (int64_t)uc_access_size(nest, store->ir))});
  return apart->variance == UC_INVARIANT && uc_require(nest, apart, INT64_MAX, load->position);
}

static bool note_conflict(struct uc_jam_nest *nest, struct uc_access_groups *groups,
                          struct uc_jam_value *early, struct uc_jam_value *other) {
  if (!uc_address_of(other->ir))
    return uc_jam_refuse(nest, UC_JAM_CALL, other->ir);
  struct uc_access_group *one = uc_group_of(nest, groups, early),
                         *two = uc_group_of(nest, groups, other);
  if (!one || !two || !confirm(nest, early, other))
    return uc_jam_refuse(nest, UC_JAM_ALIASING, other->ir);
  if (one < two)
    one->conflicts |= UINT32_C(1) << (two - groups->at);
  else
    two->conflicts |= UINT32_C(1) << (one - groups->at);
  return true;
}

static bool may_conflict(struct uc_jam_nest *nest, const struct uc_jam_value *early,
                         const struct uc_jam_value *other) {
  bool is_made = other->is_in_tail || uc_is_early_access(other);
  bool matters =
      uc_writes_memory(other->ir) || (LLVMIsAStoreInst(early->ir) && uc_reads_memory(other->ir));
  return is_made && matters && uc_may_overlap(nest->function, early->ir, other->ir);
}

/* A check that no choice of sizes passes stands for a true dependence. */
static bool can_pass(const struct uc_jam_nest *nest, uc_term margin) {
  bool has_sample = false;
  for (unsigned choice = 0; choice < SAMPLES; choice++) {
    bool runs = true;
    for (unsigned d = 1; d < nest->loop_count; d++)
      runs &= uc_sample(nest->loops[d].last, choice) > 0;
    if (runs && uc_sample(margin, choice) >= 0)
      return true;
    has_sample |= runs;
  }
  return !has_sample;
}

/* Whether each lane makes the two groups' accesses in their original order. */
static bool keeps_order(const struct uc_access_group *one, const struct uc_access_group *other) {
  if (one->first->is_hoisted || other->first->is_hoisted)
    return false;
  const struct uc_access_group *early = one->is_early ? one : other,
                               *late = one->is_early ? other : one;
  return late->is_early || early->last_position < late->first->position;
}

/* Each lane makes these accesses itself, even where all have the same address. */
static void sequence(struct uc_jam_nest *nest, const struct uc_access_groups *groups,
                     const struct uc_access_group *one, const struct uc_access_group *other) {
  nest->is_sequenced = true;
  UC_EACH_JAM_VALUE(access, nest) {
    access->is_varying |= uc_is_member(nest, groups, access, one, other);
  }
}

/* Stacked lanes gain only if the inner loop is vectorized, which takes a stride of one element. As
 * LLVM does, this bets on that where the stride is unknown. */
static bool bet_on_unit_strides(struct uc_jam_nest *nest) {
  UC_EACH_JAM_VALUE(access, nest) {
    if (!access->is_live || !access->address || !access->block->loop ||
        access->address->step[1]->count != 1)
      continue;
    struct uc_affine *form = UC_NEW(nest->pool, struct uc_affine, 1);
    *form = *access->address;
    form->step[1] = uc_constant(&nest->algebra, (int64_t)uc_access_size(nest, access->ir));
    uc_term excess = uc_subtract(&nest->algebra, access->address->step[1], form->step[1]);
    if (access->address->step[1]->summands[0].factor != form->step[1]->constant)
      continue;
    if (!uc_require(nest, excess, 0, 0))
      return false;
    access->unit_address = form;
  }
  return true;
}

/* Whether the lanes update the same elements, each once and in the order of the lanes. */
static bool stack(struct uc_jam_nest *nest, const struct uc_access_groups *groups,
                  const struct uc_access_group *one, const struct uc_access_group *other) {
  struct uc_jam_value *store = one->is_store ? one->first : other->first;
  const struct uc_affine *form = store->address;
  const struct uc_jam_loop *inner = &nest->loops[1];
  if (nest->loop_count != 2 || inner->header != inner->latch || !uc_is_constant(form->step[0], 0) ||
      !one->is_early || !other->is_early ||
      !uc_require(nest,
                  uc_offset(&nest->algebra, uc_magnitude(&nest->algebra, form->step[1]),
                            -(int64_t)uc_access_size(nest, store->ir)),
                  INT64_MAX, 0))
    return false;
  UC_EACH_JAM_VALUE(access, nest) {
    if (!uc_is_member(nest, groups, access, one, other))
      continue;
    LLVMValueRef data = LLVMIsAStoreInst(access->ir) ? LLVMGetOperand(access->ir, 0) : access->ir;
    if (!access->block->loop || LLVMTypeOf(data) != LLVMTypeOf(LLVMGetOperand(store->ir, 0)))
      return false;
    access->stack = store;
  }
  sequence(nest, groups, one, other);
  return nest->is_stacked = true;
}

/* At least 0 if every lane has a column of its own: its elements lie between two of lane 0's. */
static uc_term columns(struct uc_jam_nest *nest, const struct uc_jam_value *access) {
  struct uc_algebra *algebra = &nest->algebra;
  uc_term pitch = NULL, across = uc_magnitude(algebra, access->address->step[0]);
  for (unsigned d = 1; d < nest->loop_count; d++)
    if (!uc_is_constant(access->address->step[d], 0)) {
      if (pitch)
        return NULL;
      pitch = uc_magnitude(algebra, access->address->step[d]);
    }
  if (!pitch)
    return NULL;
  uc_term width = uc_multiply(algebra, across, uc_offset(algebra, nest->last_lane, 1));
  return uc_minimum(algebra, uc_subtract(algebra, pitch, width),
                    uc_offset(algebra, across, -(int64_t)uc_access_size(nest, access->ir)));
}

/* At least 0 if what all lanes touch in one inner iteration is apart from what they do in the next.
 * Then lanes that take turns within each iteration keep every order that matters. */
static uc_term turns(struct uc_jam_nest *nest, const struct uc_access_group *one,
                     const struct uc_access_group *other) {
  struct uc_algebra *algebra = &nest->algebra;
  const struct uc_affine *form = one->origin->address;
  if (!one->has_one_walk || !other->has_one_walk || !one->is_early || !other->is_early ||
      !uc_walks_with(nest, one->origin, other->origin) ||
      nest->loops[1].header != nest->loops[1].latch)
    return NULL;
  struct uc_interval offsets = uc_joined_offsets(one, other);
  uc_term width = uc_multiply(algebra, uc_magnitude(algebra, form->step[0]), nest->last_lane);
  return uc_subtract(algebra, uc_magnitude(algebra, form->step[1]),
                     uc_offset(algebra, width, offsets.max - offsets.min));
}

/* Joins alternatives, of which those that could never hold are left out. */
static void allow(struct uc_jam_nest *nest, uc_term *margin, uc_term alternative) {
  if (alternative && can_pass(nest, alternative))
    *margin = *margin ? uc_maximum(&nest->algebra, *margin, alternative) : alternative;
}

static bool check_early(struct uc_jam_nest *nest, const struct uc_access_groups *groups,
                        const struct uc_access_group *one, const struct uc_access_group *other) {
  struct uc_algebra *algebra = &nest->algebra;
  uc_term margin = NULL, step = one->first->address->step[0];
  if (one != other)
    allow(nest, &margin, gap(nest, one->block, other->block));
  if (keeps_order(one, other) && uc_are_equal(step, other->first->address->step[0])) {
    bool is_one_form =
        one->has_one_form && other->has_one_form && uc_is_same_form(nest, one->first, other->first);
    if (is_one_form && stack(nest, groups, one, other))
      return true;
    /* Or each lane has a row of its own. */
    struct uc_span row = uc_hull(nest, one->lane, other->lane);
    uc_term apart = margin;
    allow(
        nest, &margin,
        uc_subtract(algebra, uc_magnitude(algebra, step), uc_subtract(algebra, row.high, row.low)));
    if (is_one_form)
      allow(nest, &margin, columns(nest, one->first));
    if (!margin) {
      allow(nest, &margin, turns(nest, one, other));
      if (!margin)
        allow(nest, &margin, uc_stencil_margin(nest, groups, one, other));
      sequence(nest, groups, one, other);
    }
    nest->reads_own_stores |= margin != apart;
    nest->mixes_elements |= margin != apart && !is_one_form;
  }
  return margin && uc_require(nest, margin, INT64_MAX, 0);
}

/* The lockstep code can give up only while it has stored nothing, and must do so before it follows
 * a value that it should not have read. */
static bool check_late(struct uc_jam_nest *nest, const struct uc_access_group *one,
                       const struct uc_access_group *other) {
  struct readiness first = readiness_of(nest, one->loose),
                   second = readiness_of(nest, other->loose);
  unsigned position = first.position > second.position ? first.position : second.position;
  if ((one->is_store && first.is_in_loop) || (other->is_store && second.is_in_loop) ||
      ((first.is_in_loop || second.is_in_loop) && nest->has_stores) || one->first->is_hoisted ||
      other->first->is_hoisted)
    return false;
  const struct uc_access_group *load = one->is_store ? other : one;
  UC_EACH_JAM_VALUE(each, nest) {
    bool follows_load =
        each > load->first && each->is_live &&
        (each->address ? each->address->base->variance == UC_FROM_BODY
                       : !LLVMIsAPHINode(each->ir) && !LLVMIsATerminatorInst(each->ir) &&
                             !uc_can_speculate(each->ir));
    if (each->position <= position &&
        ((each->is_live && LLVMIsAStoreInst(each->ir)) || follows_load))
      return false;
  }
  bool spares_own_lane = keeps_order(one, other) && uc_term_varies(nest, one->loose) &&
                         uc_term_varies(nest, other->loose);
  if (!nest->values[position - 1].block->is_certain ||
      !(spares_own_lane || can_pass(nest, gap(nest, one->block, other->block))))
    return false;
  nest->reads_own_stores |= spares_own_lane;
  struct uc_late_check *check = UC_NEW(nest->pool, struct uc_late_check, 1);
  *check = (struct uc_late_check){one->block, other->block, spares_own_lane, position,
                                  nest->late_checks};
  nest->late_checks = check;
  return true;
}

/* Lanes that are done again read what they stored. That must not lead them astray. */
static bool can_overlap(const struct uc_jam_nest *nest) {
  UC_EACH_JAM_VALUE(each, nest) {
    if (nest->reads_own_stores && each->is_live && !LLVMIsAPHINode(each->ir) &&
        (each->address                     ? each->address->base->variance == UC_FROM_BODY
         : LLVMIsATerminatorInst(each->ir) ? each->is_guard
                                           : !uc_can_speculate(each->ir)))
      return false;
  }
  return !nest->has_stores;
}

static bool guards_come_first(struct uc_jam_nest *nest) {
  bool has_stored = false;
  UC_EACH_JAM_VALUE(each, nest) {
    if (each->is_guard && has_stored)
      return uc_jam_refuse(nest, UC_JAM_BRANCH, each->ir);
    has_stored |= each->is_live && LLVMIsAStoreInst(each->ir);
  }
  return true;
}

bool uc_check_dependences(struct uc_jam_nest *nest) {
  struct uc_access_groups *groups = UC_NEW(nest->pool, struct uc_access_groups, 1);
  UC_EACH_JAM_VALUE(early, nest) {
    if (!uc_is_early_access(early) || nest->is_independent)
      continue;
    UC_EACH_JAM_VALUE(other, nest) {
      if (may_conflict(nest, early, other) && !note_conflict(nest, groups, early, other))
        return false;
    }
  }
  unsigned pairs = 0;
  for (const struct uc_access_group *one = groups->at; one < groups->at + groups->count; one++)
    for (const struct uc_access_group *other = one; other < groups->at + groups->count; other++) {
      if (!(one->conflicts >> (other - groups->at) & 1))
        continue;
      LLVMValueRef store = (one->is_store ? one : other)->first->ir;
      bool is_late = one->loose->count || other->loose->count;
      if (++pairs > MOST_PAIRS || (is_late && !check_late(nest, one, other)))
        return uc_jam_refuse(nest, UC_JAM_ALIASING, store);
      if (!is_late && !check_early(nest, groups, one, other))
        return uc_jam_refuse(nest, UC_JAM_DEPENDENCE, store);
    }
  if (nest->is_stacked && !bet_on_unit_strides(nest))
    return uc_jam_refuse(nest, UC_JAM_DEPENDENCE, NULL);
  nest->checks_memory = pairs;
  nest->can_overlap = can_overlap(nest);
  return guards_come_first(nest);
}
