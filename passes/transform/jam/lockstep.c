/* Builds the region for all lanes at once. A value that the lanes share is computed once; any other
 * is a vector, or a scalar for each lane. Addresses are built anew from their affine forms. */
#include "passes/llvm/lanes.h"
#include "passes/transform/jam/builder.h"
#include "passes/transform/rewriting.h"
#include <llvm-c/DebugInfo.h>
#include <string.h>

struct lanes {
  LLVMValueRef vector;
  LLVMValueRef *scalars; /* One, if the lanes share it. */
  LLVMValueRef stacked;  /* For a store: what the lane before has left in the element. */
};

struct lockstep {
  struct uc_jam_builder *builder;
  struct uc_jam_nest *nest;
  LLVMBuilderRef ir;
  unsigned width;
  struct lanes *values;            /* By position. */
  LLVMBasicBlockRef *heads, *ends; /* By block: a check may part the two. */
  LLVMValueRef counters[UC_JAM_MOST_LOOPS];
  unsigned lane; /* The one that terms are expanded for. */
};

static bool is_vector(const struct lockstep *step, const struct uc_jam_value *value) {
  return step->builder->shape->is_vector && uc_fits_vector(value);
}

static unsigned copies_of(const struct lockstep *step, const struct uc_jam_value *value) {
  return value->is_varying ? step->width : 1;
}

static LLVMValueRef index_of(const struct lockstep *step, unsigned lane) {
  return LLVMConstInt(LLVMInt32TypeInContext(step->builder->context), lane, false);
}

static const struct uc_jam_value *built(const struct lockstep *step, LLVMValueRef value) {
  const struct uc_jam_value *inside = uc_jam_value(step->nest, uc_jam_resolve(step->nest, value));
  return inside && inside->hoisting == UC_NOT_HOISTABLE ? inside : NULL;
}

static LLVMValueRef scalar_of(struct lockstep *step, LLVMValueRef value, unsigned lane) {
  const struct uc_jam_value *inside = built(step, value);
  if (!inside)
    return uc_jam_hoisted(step->builder, value);
  const struct lanes *lanes = &step->values[inside->position];
  return lanes->scalars
             ? lanes->scalars[copies_of(step, inside) > 1 ? lane : 0]
             : LLVMBuildExtractElement(step->ir, lanes->vector, index_of(step, lane), "");
}

/* Picks lane first, first + stride and so on. */
static LLVMValueRef shuffle(struct lockstep *step, LLVMValueRef vector, unsigned first,
                            int stride) {
  LLVMValueRef mask[UC_JAM_MOST_LANES];
  for (unsigned lane = 0; lane < step->width; lane++)
    mask[lane] = index_of(step, first + stride * lane);
  return LLVMBuildShuffleVector(step->ir, vector, LLVMGetPoison(LLVMTypeOf(vector)),
                                LLVMConstVector(mask, step->width), "");
}

static LLVMValueRef vector_of(struct lockstep *step, LLVMValueRef value) {
  const struct uc_jam_value *inside = built(step, value);
  if (inside && step->values[inside->position].vector)
    return step->values[inside->position].vector;
  unsigned count = inside ? copies_of(step, inside) : 1;
  LLVMValueRef vector = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(value), step->width));
  for (unsigned lane = 0; lane < count; lane++)
    vector = LLVMBuildInsertElement(step->ir, vector, scalar_of(step, value, lane),
                                    index_of(step, lane), "");
  return count > 1 ? vector : shuffle(step, vector, 0, 0);
}

static LLVMValueRef supply(void *data, const struct uc_atom *atom) {
  struct lockstep *step = data;
  if (atom->leaf)
    return scalar_of(step, atom->leaf, step->lane);
  return atom == step->nest->start->summands[0].atom
             ? step->builder->start
             : uc_jam_integer(step->builder, step->width - 1);
}

static LLVMValueRef expand(struct lockstep *step, uc_term term, unsigned lane) {
  step->lane = lane;
  return uc_expand(&(struct uc_expander){step->ir, step->builder->integer, supply, step}, term);
}

static LLVMValueRef address_of(struct lockstep *step, const struct uc_affine *form, unsigned lane) {
  struct uc_jam_builder *builder = step->builder;
  struct uc_algebra *algebra = &step->nest->algebra;
  uc_term one = uc_constant(algebra, 1);
  uc_term offset =
      uc_subtract(algebra, form->base, uc_leaf(algebra, form->root, 0, (struct uc_interval){0}));
  LLVMValueRef address =
      uc_jam_advance(builder, scalar_of(step, form->root, lane), form->step[0], builder->start);
  address = uc_jam_advance(builder, address, one, expand(step, offset, lane));
  address = uc_jam_advance(builder, address, form->step[0], uc_jam_integer(builder, lane));
  for (unsigned d = 1; d < step->nest->loop_count; d++)
    if (!uc_is_constant(form->step[d], 0))
      address = uc_jam_advance(builder, address, form->step[d], step->counters[d]);
  return address;
}

static void build_vector_access(struct lockstep *step, const struct uc_jam_value *access,
                                int direction) {
  unsigned top = step->width - 1;
  LLVMValueRef address = address_of(step, access->address, direction < 0 ? top : 0), copy;
  if (LLVMIsAStoreInst(access->ir)) {
    LLVMValueRef data = vector_of(step, LLVMGetOperand(access->ir, 0));
    copy = LLVMBuildStore(step->ir, direction < 0 ? shuffle(step, data, top, -1) : data, address);
  } else {
    copy =
        LLVMBuildLoad2(step->ir, LLVMVectorType(LLVMTypeOf(access->ir), step->width), address, "");
    step->values[access->position].vector = direction < 0 ? shuffle(step, copy, top, -1) : copy;
  }
  LLVMSetAlignment(copy, LLVMGetAlignment(access->ir));
}

/* Loads all from the group's first element to its last, in one piece or in two that overlap. */
static void build_interleaved_load(struct lockstep *step, const struct uc_jam_value *load,
                                   struct uc_interleaving group) {
  unsigned length = (step->width - 1) * group.factor + group.before + 1 + group.after;
  unsigned whole = step->width * group.factor, piece = length == whole ? whole : whole / 2;
  int64_t size = (int64_t)uc_access_size(step->nest, load->ir);
  LLVMValueRef pieces[2], mask[UC_JAM_MOST_LANES];
  for (unsigned i = 0; i < 2; i++) {
    int64_t skip = (int64_t)(i * (length - piece)) - group.before;
    LLVMValueRef address = uc_jam_advance(step->builder, address_of(step, load->address, 0),
                                          uc_constant(&step->nest->algebra, size),
                                          uc_jam_integer(step->builder, skip));
    pieces[i] = LLVMBuildLoad2(step->ir, LLVMVectorType(LLVMTypeOf(load->ir), piece), address, "");
    LLVMSetAlignment(pieces[i],
                     LLVMGetAlignment(load->ir) < size ? LLVMGetAlignment(load->ir) : size);
  }
  for (unsigned lane = 0; lane < step->width; lane++) {
    unsigned index = group.before + lane * group.factor;
    mask[lane] = index_of(step, index < piece ? index : index + 2 * piece - length);
  }
  step->values[load->position].vector = LLVMBuildShuffleVector(
      step->ir, pieces[0], pieces[1], LLVMConstVector(mask, step->width), "");
}

static void set_scalar(struct lockstep *step, const struct uc_jam_value *value, unsigned lane,
                       LLVMValueRef scalar) {
  struct lanes *lanes = &step->values[value->position];
  if (!lanes->scalars)
    lanes->scalars = UC_NEW(step->nest->pool, LLVMValueRef, step->width);
  lanes->scalars[lane] = scalar;
}

/* Only the first lane loads an element that all update, and only the last one stores it. */
static bool forwards(struct lockstep *step, const struct uc_jam_value *access, unsigned lane) {
  LLVMValueRef *stacked = &step->values[access->stack->position].stacked;
  if (LLVMIsAStoreInst(access->ir)) {
    *stacked = scalar_of(step, LLVMGetOperand(access->ir, 0), lane);
    return lane < step->width - 1;
  }
  if (*stacked)
    set_scalar(step, access, lane, *stacked);
  return *stacked;
}

static void build_scalar(struct lockstep *step, const struct uc_jam_value *value, unsigned lane) {
  if (value->stack && forwards(step, value, lane))
    return;
  int count = LLVMGetNumOperands(value->ir);
  LLVMValueRef *operands = UC_NEW(step->nest->pool, LLVMValueRef, count);
  for (int i = 0; i < count; i++)
    operands[i] = value->address && i == count - 1
                      ? address_of(step, value->address, lane)
                      : scalar_of(step, LLVMGetOperand(value->ir, i), lane);
  LLVMValueRef copy = uc_jam_copy(step->builder, value->ir);
  for (int i = 0; i < count; i++)
    LLVMSetOperand(copy, i, operands[i]);
  set_scalar(step, value, lane, copy);
}

/* Returns false if the instruction has no vector form. */
static bool build_vector(struct lockstep *step, const struct uc_jam_value *value) {
  if (value->address) {
    int direction = uc_lane_direction(step->nest, value);
    struct uc_interleaving group = uc_interleaving_of(step->nest, step->builder->shape, value);
    if (direction)
      build_vector_access(step, value, direction);
    else if (group.factor)
      build_interleaved_load(step, value, group);
    return direction || group.factor;
  }
  if (!uc_can_widen(value->ir))
    return false;
  unsigned count = LLVMIsACallInst(value->ir) ? LLVMGetNumArgOperands(value->ir)
                                              : (unsigned)LLVMGetNumOperands(value->ir);
  LLVMValueRef *operands = UC_NEW(step->nest->pool, LLVMValueRef, count);
  for (unsigned i = 0; i < count; i++)
    operands[i] = vector_of(step, LLVMGetOperand(value->ir, i));
  LLVMValueRef vector = step->values[value->position].vector =
      uc_widen(value->ir, operands, step->width);
  LLVMInsertIntoBuilder(step->ir, vector);
  return true;
}

static void build_induction(struct lockstep *step, const struct uc_jam_value *phi) {
  struct uc_jam_builder *builder = step->builder;
  uc_term stride = phi->induction->step[0];
  LLVMValueRef first =
      uc_jam_advance(builder, uc_jam_hoisted(builder, phi->ir), stride, builder->start);
  for (unsigned lane = 0; lane < step->width; lane++)
    set_scalar(step, phi, lane,
               uc_jam_advance(builder, first, stride, uc_jam_integer(builder, lane)));
}

static void build_phi(struct lockstep *step, const struct uc_jam_value *phi) {
  LLVMTypeRef type = LLVMTypeOf(phi->ir);
  if (is_vector(step, phi))
    step->values[phi->position].vector =
        LLVMBuildPhi(step->ir, LLVMVectorType(type, step->width), "");
  else
    for (unsigned lane = 0; lane < copies_of(step, phi); lane++)
      set_scalar(step, phi, lane, LLVMBuildPhi(step->ir, type, ""));
}

/* The SLP vectorizer starts from phis, and is blind to latency. It would pack chains of integers
 * that the estimate has found faster apart. */
static bool is_fenced(const struct lockstep *step, const struct uc_jam_value *phi,
                      LLVMBasicBlockRef from) {
  LLVMTypeRef type = LLVMTypeOf(phi->ir);
  const struct uc_jam_shape *shape = step->builder->shape;
  return !shape->is_vector && !shape->tile && !step->nest->is_stacked && phi->is_varying &&
         !phi->induction && from == step->nest->loops[phi->block->loop].latch &&
         uc_is_element(type) && LLVMGetTypeKind(type) == LLVMIntegerTypeKind;
}

static void connect_phi(struct lockstep *step, const struct uc_jam_value *phi) {
  const struct lanes *lanes = &step->values[phi->position];
  for (unsigned i = 0; i < LLVMCountIncoming(phi->ir); i++) {
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi->ir, i);
    if (!uc_jam_has_edge(step->nest, from, phi->block->ir))
      continue;
    from = step->ends[uc_jam_block(step->nest, from) - step->nest->blocks];
    LLVMPositionBuilderBefore(step->ir, LLVMGetBasicBlockTerminator(from));
    LLVMValueRef incoming = LLVMGetIncomingValue(phi->ir, i);
    for (unsigned lane = 0; lane < (lanes->vector ? 1 : copies_of(step, phi)); lane++) {
      LLVMValueRef value =
          lanes->vector ? vector_of(step, incoming) : scalar_of(step, incoming, lane);
      if (is_fenced(step, phi, LLVMGetIncomingBlock(phi->ir, i)))
        value = uc_build_fence(step->ir, value);
      uc_add_incoming(lanes->vector ? lanes->vector : lanes->scalars[lane], value, from);
    }
  }
}

/* Scalar lanes keep in a register what they would read back in the next iteration. */
static bool is_carried(const struct lockstep *step, const struct uc_jam_value *load) {
  return load->source && !step->builder->shape->is_vector;
}

static void connect_carried(struct lockstep *step, const struct uc_jam_value *load) {
  LLVMValueRef *counter = &step->counters[load->block->loop], phi = *counter;
  *counter = uc_jam_integer(step->builder, 0);
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
    LLVMPositionBuilderBefore(step->ir, LLVMGetBasicBlockTerminator(from));
    for (unsigned lane = 0; lane < step->width; lane++) {
      LLVMValueRef value;
      if (LLVMGetIncomingValue(phi, i) == *counter) {
        LLVMValueRef address = address_of(step, load->address, lane);
        LLVMSetOperand(value = uc_jam_copy(step->builder, load->ir), 0, address);
      } else {
        value = scalar_of(step, LLVMGetOperand(load->source->ir, 0), lane);
      }
      uc_add_incoming(step->values[load->position].scalars[lane], value, from);
    }
  }
  *counter = phi;
}

static void build_check(struct lockstep *step, const struct uc_late_check *check) {
  unsigned ones = uc_term_varies(step->nest, check->one.low) ? step->width : 1;
  unsigned others = uc_term_varies(step->nest, check->other.low) ? step->width : 1;
  LLVMValueRef all = LLVMConstAllOnes(LLVMInt1TypeInContext(step->builder->context));
  for (unsigned a = 0; a < ones; a++)
    for (unsigned b = 0; b < others; b++) {
      if (a == b && check->spares_own_lane)
        continue;
      LLVMValueRef one_high = expand(step, check->one.high, a),
                   other_low = expand(step, check->other.low, b);
      LLVMValueRef other_high = expand(step, check->other.high, b),
                   one_low = expand(step, check->one.low, a);
      LLVMValueRef below = LLVMBuildICmp(step->ir, LLVMIntULE, one_high, other_low, "");
      LLVMValueRef above = LLVMBuildICmp(step->ir, LLVMIntULE, other_high, one_low, "");
      all = LLVMBuildAnd(step->ir, LLVMBuildOr(step->ir, below, above, ""), all, "");
    }
  uc_jam_continue_if(step->builder, all, true);
}

static bool is_checked(const struct lockstep *step, unsigned from, unsigned to) {
  for (const struct uc_late_check *check = step->nest->late_checks; check; check = check->next)
    if (from <= check->position && check->position <= to)
      return true;
  return false;
}

static void build_checks(struct lockstep *step, unsigned from, unsigned to) {
  for (const struct uc_late_check *check = step->nest->late_checks; check; check = check->next)
    if (from <= check->position && check->position <= to)
      build_check(step, check);
}

/* Scalar code goes lane by lane, which needs the fewest registers, up to each check. */
static void build_run(struct lockstep *step, const struct uc_jam_value *first,
                      const struct uc_jam_value *last) {
  bool by_lane = !step->builder->shape->is_vector;
  for (unsigned pass = 0; pass < (by_lane ? step->width : 1); pass++)
    for (const struct uc_jam_value *value = first; value <= last; value++) {
      if (!value->is_live || is_carried(step, value))
        continue;
      LLVMSetCurrentDebugLocation2(step->ir, LLVMInstructionGetDebugLoc(value->ir));
      if (is_vector(step, value) && build_vector(step, value))
        continue;
      for (unsigned lane = pass; lane < copies_of(step, value) && (!by_lane || lane == pass);
           lane++)
        build_scalar(step, value, lane);
    }
  build_checks(step, first->position, last->position);
}

static LLVMBasicBlockRef head_of(const struct lockstep *step, LLVMBasicBlockRef block) {
  return step->heads[uc_jam_block(step->nest, block) - step->nest->blocks];
}

static LLVMValueRef test_exit(struct lockstep *step, unsigned d, LLVMValueRef done,
                              LLVMBasicBlockRef body) {
  const struct uc_jam_loop *loop = &step->nest->loops[d];
  LLVMValueRef trips = expand(step, uc_offset(&step->nest->algebra, loop->last, 1), 0);
  return LLVMBuildCondBr(step->ir, LLVMBuildICmp(step->ir, LLVMIntNE, done, trips, ""), body,
                         head_of(step, loop->exit));
}

static void close_loop(struct lockstep *step, unsigned d) {
  const struct uc_jam_loop *loop = &step->nest->loops[d];
  LLVMValueRef counter = step->counters[d];
  LLVMValueRef next = LLVMBuildNUWAdd(step->ir, counter, uc_jam_integer(step->builder, 1), "");
  LLVMBasicBlockRef here = LLVMGetInsertBlock(step->ir);
  uc_add_incoming(counter, next, here);
  LLVMBasicBlockRef header = head_of(step, loop->header);
  uc_jam_settle(step->builder,
                step->nest->is_ragged ? LLVMBuildBr(step->ir, header)
                                      : test_exit(step, d, next, header),
                step->nest->is_stacked, uc_jam_trial_trips(step->builder, d));
}

static void build_branch(struct lockstep *step, const struct uc_jam_value *branch) {
  const struct uc_jam_block *block = branch->block;
  LLVMBasicBlockRef taken = LLVMGetSuccessor(branch->ir, 0);
  if (branch->is_guard) {
    LLVMValueRef all = LLVMConstAllOnes(LLVMInt1TypeInContext(step->builder->context));
    for (unsigned lane = 0; lane < copies_of(step, branch); lane++) {
      LLVMValueRef holds = scalar_of(step, LLVMGetCondition(branch->ir), lane);
      all = LLVMBuildAnd(step->ir, taken == block->only ? holds : LLVMBuildNot(step->ir, holds, ""),
                         all, "");
    }
    uc_jam_continue_if(step->builder, all, true);
  }
  if (block->ir == step->nest->loops[block->loop].latch)
    close_loop(step, block->loop);
  else if (block->only || !LLVMIsConditional(branch->ir))
    LLVMBuildBr(step->ir, head_of(step, block->only ? block->only : taken));
  else
    LLVMBuildCondBr(step->ir, scalar_of(step, LLVMGetCondition(branch->ir), 0),
                    head_of(step, taken), head_of(step, LLVMGetSuccessor(branch->ir, 1)));
  step->ends[block - step->nest->blocks] = LLVMGetInsertBlock(step->ir);
}

static void open_loop(struct lockstep *step, const struct uc_jam_block *header) {
  LLVMValueRef zero = uc_jam_integer(step->builder, 0);
  LLVMValueRef counter = step->counters[header->loop] =
      LLVMBuildPhi(step->ir, step->builder->integer, "");
  for (const struct uc_jam_block *from = step->nest->blocks; from < header; from++) {
    LLVMBasicBlockRef end = step->ends[from - step->nest->blocks];
    for (unsigned i = 0; end && i < LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(end)); i++)
      if (LLVMGetSuccessor(LLVMGetBasicBlockTerminator(end), i) == LLVMGetInsertBlock(step->ir))
        uc_add_incoming(counter, zero, end);
  }
}

/* Returns the first value of the next block. */
static const struct uc_jam_value *build_block(struct lockstep *step,
                                              const struct uc_jam_value *value) {
  const struct uc_jam_block *block = value->block;
  unsigned top = value->position;
  LLVMPositionBuilderAtEnd(step->ir, head_of(step, block->ir));
  bool is_header = block->loop && block->ir == step->nest->loops[block->loop].header;
  if (is_header)
    open_loop(step, block);
  for (; LLVMIsAPHINode(value->ir); value++)
    if (value->is_live)
      (block == step->nest->blocks ? build_induction : build_phi)(step, value);
  for (const struct uc_jam_value *load = value; !LLVMIsATerminatorInst(load->ir); load++)
    if (is_carried(step, load))
      build_phi(step, load);
  /* Ragged lanes may have no iteration in common, and hand on their phis as they are. */
  if (is_header && step->nest->is_ragged) {
    LLVMBasicBlockRef body = uc_jam_new_block(step->builder);
    test_exit(step, block->loop, step->counters[block->loop], body);
    LLVMPositionBuilderAtEnd(step->ir, body);
  }
  build_checks(step, top, value->position - 1);
  for (const struct uc_jam_value *first = value; !LLVMIsATerminatorInst(value->ir); value++)
    if (LLVMIsATerminatorInst(value[1].ir) || is_checked(step, value->position, value->position)) {
      build_run(step, first, value);
      first = value + 1;
    }
  build_branch(step, value);
  return value + 1;
}

static void fill_buffer(struct lockstep *step, const struct uc_jam_value *value) {
  LLVMValueRef result = value->ir;
  bool is_whole = is_vector(step, value) && uc_is_packed(step->nest, LLVMTypeOf(result));
  for (unsigned lane = 0; lane < (is_whole ? 1 : step->width); lane++) {
    LLVMValueRef data = is_whole ? vector_of(step, result) : scalar_of(step, result, lane);
    LLVMValueRef store =
        LLVMBuildStore(step->ir, data,
                       uc_jam_buffer_at(step->builder, value, uc_jam_integer(step->builder, lane)));
    if (is_whole)
      LLVMSetAlignment(store, LLVMGetAlignment(step->builder->buffers[value->position]));
  }
}

LLVMBasicBlockRef uc_build_lockstep(struct uc_jam_builder *builder, unsigned lanes) {
  struct uc_jam_nest *nest = builder->nest;
  struct lockstep step = {.builder = builder,
                          .nest = nest,
                          .ir = builder->ir,
                          .width = lanes,
                          .values = UC_NEW(nest->pool, struct lanes, nest->value_count + 1),
                          .heads = UC_NEW(nest->pool, LLVMBasicBlockRef, nest->block_count),
                          .ends = UC_NEW(nest->pool, LLVMBasicBlockRef, nest->block_count)};
  step.heads[0] = LLVMGetInsertBlock(builder->ir);
  for (unsigned i = 1; i < nest->block_count; i++)
    if (nest->blocks[i].in_region)
      step.heads[i] = uc_jam_new_block(builder);
  LLVMBasicBlockRef done = uc_jam_new_block(builder);
  step.heads[uc_jam_first_of_tail(nest) - nest->blocks] = done;
  const struct uc_jam_value *value = nest->values;
  while (value->block->in_region)
    value = build_block(&step, value);
  UC_EACH_JAM_VALUE(phi, nest) {
    if (phi->is_live && LLVMIsAPHINode(phi->ir) && phi->block != nest->blocks)
      connect_phi(&step, phi);
    else if (is_carried(&step, phi))
      connect_carried(&step, phi);
  }
  LLVMPositionBuilderAtEnd(builder->ir, done);
  UC_EACH_JAM_VALUE(passed, nest) {
    if (passed->is_passed)
      fill_buffer(&step, passed);
  }
  return head_of(&step, nest->loops[1].header);
}
