/* Builds the loop over blocks, its checks, and its ways out: to the nest's exit when all is done,
 * and into the original loop at any iteration. */
#include "passes/llvm/lanes.h"
#include "passes/transform/jam/builder.h"
#include "passes/transform/rewriting.h"
#include <llvm-c/DebugInfo.h>
#include <math.h>

/* The stack has this alignment anyway. */
enum { BUFFER_ALIGNMENT = 16 };

struct blocks {
  struct uc_jam_builder builder;
  unsigned narrow; /* Lanes of the narrowest kernel. */
  LLVMValueRef trips;
  LLVMValueRef iteration;
  LLVMValueRef *carried; /* By position: the phi for each outer phi that is no induction. */
  LLVMValueRef *resumed; /* And what the original loop gets for it. */
  LLVMBasicBlockRef header;
};

#define EACH_OUTER_PHI(phi, nest)                                                                  \
  for (const struct uc_jam_value *(phi) = (nest)->values; LLVMIsAPHINode((phi)->ir); (phi)++)

static LLVMValueRef compare(struct uc_jam_builder *builder, LLVMIntPredicate predicate,
                            LLVMValueRef value, int64_t constant) {
  return LLVMBuildICmp(builder->ir, predicate, value, uc_jam_integer(builder, constant), "");
}

/* Those that rest on a hoisted load at `position`, or for 0 all others of one variance. */
static void build_checks(struct uc_jam_builder *builder, unsigned position,
                         enum uc_variance variance) {
  LLVMValueRef all = NULL;
  for (const struct uc_check *check = builder->nest->checks; check; check = check->next)
    if (check->position == position && check->term->variance == variance) {
      LLVMValueRef holds =
          compare(builder, LLVMIntULE, uc_jam_expand(builder, check->term), (int64_t)check->limit);
      all = all ? LLVMBuildAnd(builder->ir, all, holds, "") : holds;
    }
  if (all)
    uc_jam_continue_if(builder, all, true);
}

/* Follows the first iteration through its guards, and hoists what lies behind each. */
static void hoist(struct uc_jam_builder *builder) {
  UC_EACH_JAM_VALUE(value, builder->nest) {
    if (value->is_hoisted)
      uc_jam_hoisted(builder, value->ir);
    build_checks(builder, value->position, UC_INVARIANT);
    if (value->is_known_at_first && LLVMIsATerminatorInst(value->ir)) {
      LLVMValueRef holds = uc_jam_hoisted(builder, LLVMGetCondition(value->ir));
      bool is_inverted = LLVMGetSuccessor(value->ir, 0) != value->block->only;
      uc_jam_continue_if(builder, is_inverted ? LLVMBuildNot(builder->ir, holds, "") : holds, true);
    }
  }
}

/* The greater of the first and the last lane's. */
static uc_term inner_trips(struct uc_jam_nest *nest, unsigned loop) {
  struct uc_algebra *algebra = &nest->algebra;
  const struct uc_affine *backedges = nest->loops[loop].backedges;
  uc_term rise = uc_maximum(algebra, backedges->step[0], uc_constant(algebra, 0));
  return uc_offset(
      algebra, uc_add(algebra, backedges->base, uc_multiply(algebra, rise, nest->loops[0].last)),
      1);
}

static void test_profit(struct blocks *blocks) {
  struct uc_jam_builder *builder = &blocks->builder;
  struct uc_jam_nest *nest = builder->nest;
  const struct uc_jam_shape *shape = builder->shape;
  blocks->trips = uc_jam_expand(builder, uc_offset(&nest->algebra, nest->loops[0].last, 1));
  uc_jam_continue_if(builder, compare(builder, LLVMIntSGE, blocks->trips, blocks->narrow), false);
  if (shape->is_requested)
    return;
  unsigned busiest = uc_busiest_loop(nest);
  LLVMValueRef inner = uc_jam_expand(builder, inner_trips(nest, busiest));
  LLVMValueRef total = LLVMBuildMul(builder->ir, inner, blocks->trips, "");
  for (unsigned d = nest->loops[busiest].parent; d; d = nest->loops[d].parent)
    total = LLVMBuildMul(builder->ir, total, uc_jam_expand(builder, inner_trips(nest, d)), "");
  LLVMValueRef pays = compare(builder, LLVMIntSGE, total, shape->fewest_iterations);
  if (shape->fewest_trips)
    pays = LLVMBuildAnd(builder->ir, pays, compare(builder, LLVMIntSGE, inner, shape->fewest_trips),
                        "");
  if (shape->most_trips)
    pays =
        LLVMBuildAnd(builder->ir, pays, compare(builder, LLVMIntSLE, inner, shape->most_trips), "");
  if (shape->tile && !shape->is_vector) {
    LLVMValueRef columns = uc_jam_expand(builder, inner_trips(nest, 1));
    pays = LLVMBuildAnd(builder->ir, pays, compare(builder, LLVMIntSGE, columns, shape->tile), "");
  }
  uc_jam_continue_if(builder, pays, false);
}

/* Scalar results lie apart, or the SLP vectorizer would take them as a cue to pack the lanes. */
static void allocate_buffers(struct uc_jam_builder *builder) {
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(builder->nest->function->ir);
  LLVMPositionBuilderBefore(builder->ir, LLVMGetFirstInstruction(entry));
  UC_EACH_JAM_VALUE(value, builder->nest) {
    if (!value->is_passed)
      continue;
    LLVMTypeRef slot = LLVMArrayType2(LLVMTypeOf(value->ir), builder->shape->is_vector ? 1 : 2);
    LLVMValueRef buffer = builder->buffers[value->position] =
        LLVMBuildAlloca(builder->ir, LLVMArrayType2(slot, builder->shape->lanes), "");
    if (LLVMGetAlignment(buffer) < BUFFER_ALIGNMENT)
      LLVMSetAlignment(buffer, BUFFER_ALIGNMENT);
  }
}

static void open_loop(struct blocks *blocks) {
  struct uc_jam_builder *builder = &blocks->builder;
  LLVMBasicBlockRef entry = LLVMGetInsertBlock(builder->ir);
  LLVMValueRef zero = uc_jam_integer(builder, 0);
  LLVMBuildBr(builder->ir, blocks->header = uc_jam_new_block(builder));
  LLVMPositionBuilderAtEnd(builder->ir, blocks->header);
  blocks->iteration = LLVMBuildPhi(builder->ir, builder->integer, "");
  uc_add_incoming(blocks->iteration, zero, entry);
  EACH_OUTER_PHI(phi, builder->nest) {
    if (phi->induction || !phi->is_in_tail)
      continue;
    LLVMValueRef first = uc_jam_hoisted(builder, phi->ir);
    blocks->carried[phi->position] = LLVMBuildPhi(builder->ir, LLVMTypeOf(first), "");
    uc_add_incoming(blocks->carried[phi->position], first, entry);
  }
}

/* The original loop takes over from the first iteration that is not done. */
static void build_resumption(struct blocks *blocks) {
  struct uc_jam_builder *builder = &blocks->builder;
  LLVMPositionBuilderAtEnd(builder->ir, builder->give_up = uc_jam_new_block(builder));
  EACH_OUTER_PHI(phi, builder->nest) {
    LLVMValueRef value = blocks->carried[phi->position];
    if (!value)
      value = uc_jam_hoisted(builder, phi->ir);
    if (phi->induction)
      value = uc_jam_advance(builder, value, phi->induction->step[0], blocks->iteration);
    blocks->resumed[phi->position] = value;
  }
  LLVMBuildBr(builder->ir, builder->nest->loops[0].header);
  LLVMPositionBuilderAtEnd(builder->ir, blocks->header);
}

/* Sets the block's start and width. A last block may start early, and skip the lanes that are done.
 * Returns whether it is wide. */
static LLVMValueRef place_block(struct blocks *blocks) {
  struct uc_jam_builder *builder = &blocks->builder;
  LLVMBuilderRef ir = builder->ir;
  unsigned wide = builder->shape->lanes;
  bool overlaps = builder->nest->can_overlap;
  LLVMValueRef left = LLVMBuildNUWSub(ir, blocks->trips, blocks->iteration, "");
  if (!overlaps)
    uc_jam_continue_if(builder, compare(builder, LLVMIntSGE, left, blocks->narrow), true);
  LLVMValueRef is_wide = compare(builder, LLVMIntSGE, overlaps ? blocks->trips : left, wide);
  if (overlaps)
    is_wide = LLVMBuildAnd(ir, is_wide, compare(builder, LLVMIntSGT, left, blocks->narrow), "");
  unsigned wide_from = uc_wide_from(builder->nest, builder->shape);
  if (wide_from) {
    const struct uc_affine *backedges = builder->nest->loops[1].backedges;
    LLVMValueRef inner = uc_jam_advance(builder, uc_jam_expand(builder, backedges->base),
                                        backedges->step[0], blocks->iteration);
    is_wide = LLVMBuildAnd(ir, is_wide, compare(builder, LLVMIntSGE, inner, wide_from), "");
  }
  LLVMValueRef width = LLVMBuildSelect(ir, is_wide, uc_jam_integer(builder, wide),
                                       uc_jam_integer(builder, blocks->narrow), "");
  builder->last_lane = LLVMBuildNUWSub(ir, width, uc_jam_integer(builder, 1), "");
  builder->start = blocks->iteration;
  if (overlaps) {
    LLVMValueRef latest = LLVMBuildNUWSub(ir, blocks->trips, width, "");
    builder->start =
        LLVMBuildSelect(ir, LLVMBuildICmp(ir, LLVMIntULT, latest, blocks->iteration, ""), latest,
                        blocks->iteration, "");
  }
  return is_wide;
}

static LLVMBasicBlockRef build_kernels(struct blocks *blocks, LLVMValueRef is_wide) {
  struct uc_jam_builder *builder = &blocks->builder;
  const unsigned widths[] = {builder->shape->lanes, blocks->narrow};
  if (widths[0] == widths[1])
    return uc_build_lockstep(builder, widths[0]);
  LLVMBasicBlockRef kernels[] = {uc_jam_new_block(builder), uc_jam_new_block(builder)};
  LLVMBasicBlockRef done = uc_jam_new_block(builder), headers[2];
  enum { MOSTLY_WIDE = 50 };
  LLVMValueRef choice = LLVMBuildCondBr(builder->ir, is_wide, kernels[0], kernels[1]);
  if (builder->nest->function->session->in_trial)
    uc_jam_weigh(builder, choice, MOSTLY_WIDE);
  for (unsigned i = 0; i < 2; i++) {
    LLVMPositionBuilderAtEnd(builder->ir, kernels[i]);
    headers[i] = uc_build_lockstep(builder, widths[i]);
    LLVMBuildBr(builder->ir, done);
  }
  LLVMPositionBuilderAtEnd(builder->ir, done);
  return headers[0];
}

static LLVMValueRef final_value(struct uc_jam_builder *builder, LLVMValueRef *copies,
                                LLVMValueRef value) {
  const struct uc_jam_value *inside =
      uc_jam_value(builder->nest, uc_jam_resolve(builder->nest, value));
  return inside && copies[inside->position] ? copies[inside->position]
                                            : uc_jam_hoisted(builder, value);
}

static void close_loop(struct blocks *blocks, LLVMValueRef *copies) {
  struct uc_jam_builder *builder = &blocks->builder;
  const struct uc_jam_loop *outer = &builder->nest->loops[0];
  LLVMBasicBlockRef latch = LLVMGetInsertBlock(builder->ir);
  LLVMValueRef next = LLVMBuildNUWAdd(builder->ir, builder->start, builder->last_lane, "");
  next = LLVMBuildNUWAdd(builder->ir, next, uc_jam_integer(builder, 1), "");
  uc_add_incoming(blocks->iteration, next, latch);
  EACH_OUTER_PHI(phi, builder->nest) {
    if (!blocks->carried[phi->position])
      continue;
    LLVMValueRef value = final_value(builder, copies, uc_jam_incoming(builder->nest, phi, true));
    uc_add_incoming(blocks->carried[phi->position], value, latch);
  }
  for (LLVMValueRef phi = LLVMGetFirstInstruction(outer->exit); LLVMIsAPHINode(phi);
       phi = LLVMGetNextInstruction(phi)) {
    LLVMValueRef value = final_value(builder, copies, LLVMGetIncomingValue(phi, 0));
    uc_add_incoming(phi, value, latch);
  }
  LLVMValueRef goes_on = LLVMBuildICmp(builder->ir, LLVMIntNE, next, blocks->trips, "");
  uc_jam_settle(builder, LLVMBuildCondBr(builder->ir, goes_on, blocks->header, outer->exit), false,
                ceil(uc_jam_trial_trips(builder, 0) / builder->shape->lanes));
}

/* The way from the preheader into the original loop becomes a block of its own, and the new code
 * takes the place of the preheader's branch. */
static LLVMBasicBlockRef split_preheader(struct uc_jam_builder *builder) {
  LLVMBasicBlockRef preheader = uc_preheader_of(builder->nest->loops[0].loop);
  LLVMBasicBlockRef entry = uc_split_before(LLVMGetBasicBlockTerminator(preheader));
  LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(preheader));
  LLVMPositionBuilderAtEnd(builder->ir, preheader);
  return entry;
}

LLVMBasicBlockRef uc_build_jam(struct uc_jam_nest *nest, const struct uc_jam_shape *shape) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(nest->function->ir));
  size_t count = nest->value_count + 1;
  unsigned narrow = uc_narrow_lanes(nest, shape);
  struct blocks blocks = {.builder = {.nest = nest,
                                      .shape = shape,
                                      .ir = LLVMCreateBuilderInContext(context),
                                      .context = context,
                                      .integer = LLVMInt64TypeInContext(context),
                                      .hoisted = UC_NEW(nest->pool, LLVMValueRef, count),
                                      .buffers = UC_NEW(nest->pool, LLVMValueRef, count)},
                          .narrow = narrow ? narrow : shape->lanes,
                          .carried = UC_NEW(nest->pool, LLVMValueRef, count),
                          .resumed = UC_NEW(nest->pool, LLVMValueRef, count)};
  struct uc_jam_builder *builder = &blocks.builder;
  allocate_buffers(builder);
  builder->give_up = split_preheader(builder);
  LLVMSetCurrentDebugLocation2(
      builder->ir, LLVMInstructionGetDebugLoc(LLVMGetBasicBlockTerminator(nest->loops[0].latch)));
  hoist(builder);
  test_profit(&blocks);
  build_checks(builder, 0, UC_INVARIANT);
  open_loop(&blocks);
  build_resumption(&blocks);
  LLVMValueRef is_wide = place_block(&blocks);
  build_checks(builder, 0, UC_PER_BLOCK);
  LLVMBasicBlockRef inner = build_kernels(&blocks, is_wide);
  LLVMValueRef *copies = UC_NEW(nest->pool, LLVMValueRef, count);
  EACH_OUTER_PHI(phi, nest) { copies[phi->position] = blocks.carried[phi->position]; }
  uc_build_tail(builder, LLVMBuildNUWSub(builder->ir, blocks.iteration, builder->start, ""),
                copies);
  close_loop(&blocks, copies);
  /* Last, as the analysis reads each phi's start from it. */
  EACH_OUTER_PHI(phi, nest) {
    uc_add_incoming(phi->ir, blocks.resumed[phi->position], builder->give_up);
  }
  LLVMDisposeBuilder(builder->ir);
  return inner;
}
