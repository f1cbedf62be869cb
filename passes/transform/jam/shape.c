/* How a nest's values and accesses lie across the lanes. */
#include "passes/transform/jam/shape.h"
#include <llvm-c/Target.h>
#include <stdlib.h>

enum {
  MOST_INTERLEAVED = 4,
  /* Ragged lanes finish alone. With this many common iterations per lane, that is a small part. */
  COMMON_TRIPS_PER_LANE = 6,
};

/* Seven bits for each count of lanes, one for each flag, and four for each limit's logarithm. */
unsigned uc_pack_shape(const struct uc_jam_shape *shape) {
  return shape->lanes | shape->is_vector << 7 | shape->tile << 8 | shape->is_requested << 15 |
         __builtin_ffs((int)shape->fewest_trips) << 16 |
         __builtin_ffs((int)shape->most_trips) << 20 |
         __builtin_ffs((int)shape->fewest_iterations) << 24;
}

struct uc_jam_shape uc_unpack_shape(unsigned value) {
  return (struct uc_jam_shape){.lanes = value & 0x7f,
                               .is_vector = value >> 7 & 1,
                               .tile = value >> 8 & 0x7f,
                               .is_requested = value >> 15 & 1,
                               .fewest_trips = 1U << (value >> 16 & 0xf) >> 1,
                               .most_trips = 1U << (value >> 20 & 0xf) >> 1,
                               .fewest_iterations = 1U << (value >> 24 & 0xf) >> 1};
}

LLVMTypeRef uc_data_type(LLVMValueRef at) {
  return LLVMTypeOf(LLVMIsAStoreInst(at) ? LLVMGetOperand(at, 0) : at);
}

bool uc_is_element(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMFloatTypeKind ||
         LLVMGetTypeKind(type) == LLVMDoubleTypeKind ||
         (LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= 64);
}

unsigned uc_bits_in(const struct uc_jam_nest *nest, LLVMTypeRef type) {
  return LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(LLVMGetGlobalParent(nest->function->ir)),
                              type);
}

bool uc_is_packed(const struct uc_jam_nest *nest, LLVMTypeRef type) {
  unsigned bits = uc_bits_in(nest, type);
  return bits >= 8 && !(bits & (bits - 1));
}

bool uc_fits_vector(const struct uc_jam_value *value) {
  LLVMValueRef at = value->ir;
  bool fits = value->is_varying && uc_is_element(uc_data_type(at));
  int operands = LLVMIsACallInst(at) ? (int)LLVMGetNumArgOperands(at) : LLVMGetNumOperands(at);
  for (int i = 0; i < operands && !uc_address_of(at); i++)
    fits &= uc_is_element(LLVMTypeOf(LLVMGetOperand(at, i)));
  return fits;
}

int uc_direction_along(struct uc_jam_nest *nest, const struct uc_jam_value *access, unsigned loop) {
  int64_t size = (int64_t)uc_access_size(nest, access->ir);
  uc_term step = access->address->step[loop];
  return uc_is_packed(nest, uc_data_type(access->ir))
             ? uc_is_constant(step, size) - uc_is_constant(step, -size)
             : 0;
}

int uc_lane_direction(struct uc_jam_nest *nest, const struct uc_jam_value *access) {
  return uc_term_varies(nest, access->address->base) ? 0 : uc_direction_along(nest, access, 0);
}

unsigned uc_narrow_lanes(const struct uc_jam_nest *nest, const struct uc_jam_shape *shape) {
  if (!nest->loops[0].last->count || shape->lanes < 8 || shape->is_requested || shape->tile)
    return 0;
  return shape->lanes < 16 ? shape->lanes / 2 : shape->lanes / 4;
}

unsigned uc_busiest_loop(const struct uc_jam_nest *nest) {
  unsigned busiest = 1, deepest = 0;
  for (unsigned d = 1; d < nest->loop_count; d++) {
    unsigned depth = 0;
    for (unsigned each = d; each; each = nest->loops[each].parent)
      depth++;
    if (depth > deepest) {
      deepest = depth;
      busiest = d;
    }
  }
  return busiest;
}

unsigned uc_wide_from(const struct uc_jam_nest *nest, const struct uc_jam_shape *shape) {
  if (!nest->is_ragged || !uc_narrow_lanes(nest, shape))
    return 0;
  int64_t slope = llabs(nest->loops[1].backedges->step[0]->constant);
  return COMMON_TRIPS_PER_LANE * shape->lanes * (slope < UINT16_MAX ? slope : UINT16_MAX);
}

/* Whether the same block loads the element `distance` away. */
static bool has_neighbour(struct uc_jam_nest *nest, const struct uc_jam_value *load,
                          int64_t distance) {
  uc_term wanted = uc_offset(&nest->algebra, load->address->base,
                             distance * (int64_t)uc_access_size(nest, load->ir));
  UC_EACH_JAM_VALUE(other, nest) {
    if (other->block == load->block && other->is_live && LLVMIsALoadInst(other->ir) &&
        LLVMTypeOf(other->ir) == LLVMTypeOf(load->ir) &&
        uc_are_equal(other->address->base, wanted) &&
        uc_has_same_steps(nest, other->address, load->address))
      return true;
  }
  return false;
}

struct uc_interleaving uc_interleaving_of(struct uc_jam_nest *nest,
                                          const struct uc_jam_shape *shape,
                                          const struct uc_jam_value *access) {
  const struct uc_affine *address = access->address;
  int64_t size = (int64_t)uc_access_size(nest, access->ir), step = address->step[0]->constant;
  if (!LLVMIsALoadInst(access->ir) || nest->has_stores || nest->late_checks ||
      address->step[0]->count || step % size || step < 2 * size || step > MOST_INTERLEAVED * size ||
      !uc_is_packed(nest, LLVMTypeOf(access->ir)) || uc_term_varies(nest, address->base))
    return (struct uc_interleaving){0};
  struct uc_interleaving group = {.factor = step / size};
  /* Counted from the lowest of a run of neighbours, so that a group's members share their loads. */
  unsigned below = 0;
  while (has_neighbour(nest, access, -1 - (int64_t)below))
    below++;
  group.before = below % group.factor;
  while (group.before + 1 + group.after < group.factor &&
         has_neighbour(nest, access, group.after + 1))
    group.after++;
  /* Or the inner loop walks through the gaps, and is long enough to cross them. */
  unsigned loop = access->block->loop;
  bool is_crossed =
      !shape->is_requested && !nest->is_ragged && access->block->is_certain &&
      loop == uc_busiest_loop(nest) && uc_direction_along(nest, access, loop) &&
      address->base->variance != UC_FROM_BODY &&
      (nest->loops[loop].last->count || nest->loops[loop].last->constant + 1 >= group.factor);
  return below + 1 + group.after >= group.factor || is_crossed ? group
                                                               : (struct uc_interleaving){0};
}
