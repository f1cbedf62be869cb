/* Builds the loop that finishes a block's lanes one by one, in their original order. It is a copy
 * of the outer body that takes the region's results from buffers. In a ragged nest it keeps the
 * inner loop too, and resumes it where the lockstep code stopped. */
#include "passes/transform/jam/builder.h"
#include "passes/transform/rewriting.h"

struct tail {
  struct uc_jam_builder *builder;
  struct uc_jam_nest *nest;
  LLVMValueRef lane, *copies;
  LLVMBasicBlockRef *blocks;
};

static LLVMValueRef copy_of(const struct tail *tail, LLVMValueRef value) {
  const struct uc_jam_value *inside = uc_jam_value(tail->nest, uc_jam_resolve(tail->nest, value));
  return inside && tail->copies[inside->position] ? tail->copies[inside->position]
                                                  : uc_jam_hoisted(tail->builder, value);
}

static LLVMBasicBlockRef block_of(const struct tail *tail, LLVMBasicBlockRef block) {
  return tail->blocks[uc_jam_block(tail->nest, block) - tail->nest->blocks];
}

static LLVMValueRef from_buffer(const struct tail *tail, const struct uc_jam_value *value) {
  return LLVMBuildLoad2(tail->builder->ir, LLVMTypeOf(value->ir),
                        uc_jam_buffer_at(tail->builder, value, tail->lane), "");
}

static void build_branch(const struct tail *tail, const struct uc_jam_value *branch) {
  struct uc_jam_builder *builder = tail->builder;
  if (branch->block->only) {
    LLVMBuildBr(builder->ir, block_of(tail, branch->block->only));
    return;
  }
  LLVMValueRef copy = uc_jam_copy(builder, branch->ir);
  bool goes_back = false;
  for (unsigned i = 0; i < LLVMGetNumSuccessors(copy); i++) {
    goes_back |= uc_jam_block(tail->nest, LLVMGetSuccessor(copy, i)) <= branch->block;
    LLVMSetSuccessor(copy, i, block_of(tail, LLVMGetSuccessor(copy, i)));
  }
  if (LLVMIsASwitchInst(copy) || LLVMIsConditional(copy))
    LLVMSetOperand(copy, 0, copy_of(tail, LLVMGetOperand(copy, 0)));
  if (goes_back && branch->block->in_region)
    uc_jam_settle(builder, copy, false, 0);
}

static void build_value(const struct tail *tail, const struct uc_jam_value *value) {
  struct uc_jam_builder *builder = tail->builder;
  LLVMValueRef *copy = &tail->copies[value->position];
  if (LLVMIsATerminatorInst(value->ir)) {
    if (value->block->ir != tail->nest->loops[0].latch &&
        (value->block->in_tail || tail->nest->is_ragged))
      build_branch(tail, value);
  } else if (!value->is_in_tail) {
    *copy = value->is_passed ? from_buffer(tail, value) : NULL;
  } else if (LLVMIsAPHINode(value->ir)) {
    *copy = LLVMBuildPhi(builder->ir, LLVMTypeOf(value->ir), "");
  } else {
    *copy = uc_jam_copy(builder, value->ir);
    for (int i = 0; i < LLVMGetNumOperands(value->ir); i++)
      LLVMSetOperand(*copy, i, copy_of(tail, LLVMGetOperand(value->ir, i)));
  }
}

static LLVMValueRef resumed(const struct tail *tail, const struct uc_jam_value *phi,
                            LLVMValueRef first) {
  if (!phi->induction)
    return from_buffer(tail, phi);
  uc_term done = uc_offset(&tail->nest->algebra, tail->nest->loops[1].last, 1);
  return uc_jam_advance(tail->builder, first, phi->induction->step[1],
                        uc_jam_expand(tail->builder, done));
}

static void connect_phi(const struct tail *tail, const struct uc_jam_value *phi) {
  for (unsigned i = 0; i < LLVMCountIncoming(phi->ir); i++) {
    LLVMBasicBlockRef original = LLVMGetIncomingBlock(phi->ir, i);
    if (!uc_jam_block(tail->nest, original) ||
        !uc_jam_has_edge(tail->nest, original, phi->block->ir))
      continue;
    LLVMBasicBlockRef from = block_of(tail, original);
    LLVMValueRef value = copy_of(tail, LLVMGetIncomingValue(phi->ir, i));
    if (phi->block->loop && uc_jam_is_header_phi(tail->nest, phi) &&
        original != tail->nest->loops[1].latch) {
      LLVMPositionBuilderBefore(tail->builder->ir, LLVMGetBasicBlockTerminator(from));
      value = resumed(tail, phi, value);
    }
    uc_add_incoming(tail->copies[phi->position], value, from);
  }
}

/* Returns the first value after the outer loop's phis. */
static const struct uc_jam_value *open_loop(struct tail *tail, LLVMValueRef first_lane) {
  struct uc_jam_builder *builder = tail->builder;
  LLVMBasicBlockRef entry = LLVMGetInsertBlock(builder->ir);
  LLVMBuildBr(builder->ir, tail->blocks[0]);
  LLVMPositionBuilderAtEnd(builder->ir, tail->blocks[0]);
  tail->lane = LLVMBuildPhi(builder->ir, builder->integer, "");
  uc_add_incoming(tail->lane, first_lane, entry);
  const struct uc_jam_value *end = tail->nest->values;
  for (; LLVMIsAPHINode(end->ir); end++)
    if (end->is_in_tail && !end->induction) {
      LLVMValueRef phi = LLVMBuildPhi(builder->ir, LLVMTypeOf(end->ir), "");
      uc_add_incoming(phi, tail->copies[end->position], entry);
      tail->copies[end->position] = phi;
    }
  LLVMValueRef iteration = LLVMBuildNUWAdd(builder->ir, builder->start, tail->lane, "");
  for (const struct uc_jam_value *phi = tail->nest->values; phi < end; phi++)
    if (phi->induction)
      tail->copies[phi->position] = uc_jam_advance(builder, uc_jam_hoisted(builder, phi->ir),
                                                   phi->induction->step[0], iteration);
  return end;
}

void uc_build_tail(struct uc_jam_builder *builder, LLVMValueRef first_lane, LLVMValueRef *copies) {
  struct uc_jam_nest *nest = builder->nest;
  struct tail tail = {.builder = builder,
                      .nest = nest,
                      .copies = copies,
                      .blocks = UC_NEW(nest->pool, LLVMBasicBlockRef, nest->block_count)};
  /* Unless the nest is ragged, what is repeated of the region opens the tail's first block. */
  for (const struct uc_jam_block *block = nest->blocks; block < nest->blocks + nest->block_count;
       block++) {
    bool is_merged = !nest->is_ragged && block != nest->blocks &&
                     (block->in_region || block == uc_jam_first_of_tail(nest));
    if (block->in_region || block->in_tail)
      tail.blocks[block - nest->blocks] = is_merged ? tail.blocks[0] : uc_jam_new_block(builder);
  }
  for (const struct uc_jam_value *value = open_loop(&tail, first_lane);
       value < nest->values + nest->value_count; value++) {
    LLVMPositionBuilderAtEnd(builder->ir, block_of(&tail, value->block->ir));
    build_value(&tail, value);
  }
  LLVMPositionBuilderAtEnd(builder->ir, block_of(&tail, nest->loops[0].latch));
  LLVMValueRef next = LLVMBuildNUWAdd(builder->ir, tail.lane, uc_jam_integer(builder, 1), "");
  LLVMBasicBlockRef latch = LLVMGetInsertBlock(builder->ir), done = uc_jam_new_block(builder);
  uc_add_incoming(tail.lane, next, latch);
  LLVMValueRef goes_on = LLVMBuildICmp(builder->ir, LLVMIntNE, tail.lane, builder->last_lane, "");
  uc_jam_settle(builder, LLVMBuildCondBr(builder->ir, goes_on, tail.blocks[0], done),
                builder->shape->is_vector, builder->shape->lanes);
  UC_EACH_JAM_VALUE(phi, nest) {
    if (phi->is_in_tail && LLVMIsAPHINode(phi->ir) &&
        !(phi->block == nest->blocks && phi->induction))
      connect_phi(&tail, phi);
  }
  LLVMPositionBuilderAtEnd(builder->ir, done);
}
