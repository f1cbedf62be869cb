/* Counts what loop bodies hold, for the decisions that need no simulation. */
#include "passes/analysis/body.h"
#include "passes/analysis/locals.h"
#include <stdlib.h>

/* The vectorizer loads interleaved data with up to this many elements per iteration. */
enum { WIDEST_GROUP = 4 };

bool uc_advance(struct uc_cursor *cursor) {
  if (cursor->at)
    cursor->at = LLVMGetNextInstruction(cursor->at);
  if (!cursor->at) {
    LLVMBasicBlockRef block = uc_loop_block(cursor->loop, cursor->block++);
    cursor->at = block ? LLVMGetFirstInstruction(block) : NULL;
  }
  return cursor->at;
}

void uc_each_loop(struct uc_function *function, struct uc_loop *parent,
                  void (*visit)(struct uc_function *, struct uc_loop *, void *), void *data) {
  struct uc_loop *loop;
  for (size_t i = 0; (loop = uc_child_loop(function, parent, i)); i++) {
    uc_each_loop(function, loop, visit, data);
    visit(function, loop, data);
  }
}

LLVMValueRef uc_next_instruction(struct uc_function *function, LLVMValueRef previous) {
  if (previous && LLVMGetNextInstruction(previous))
    return LLVMGetNextInstruction(previous);
  LLVMBasicBlockRef block = previous ? LLVMGetNextBasicBlock(LLVMGetInstructionParent(previous))
                                     : LLVMGetFirstBasicBlock(function->ir);
  return block ? LLVMGetFirstInstruction(block) : NULL;
}

uint64_t uc_function_size(LLVMValueRef function) {
  uint64_t size = 0;
  UC_EACH_IN_FUNCTION(each, (&(struct uc_function){.ir = function})) {
    size += !uc_is_marker(each);
  }
  return size;
}

LLVMValueRef uc_address_of(LLVMValueRef instruction) {
  if (LLVMIsALoadInst(instruction))
    return LLVMGetOperand(instruction, 0);
  return LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 1) : NULL;
}

bool uc_is_inside(struct uc_loop *loop, LLVMValueRef value) {
  return LLVMIsAInstruction(value) && uc_loop_contains(loop, LLVMGetInstructionParent(value));
}

uint64_t uc_bodies_in(struct uc_loop *loop, uint64_t trips) {
  return trips - (trips > 1 && uc_tests_first(loop));
}

bool uc_has_one_use(LLVMValueRef value) {
  return LLVMGetFirstUse(value) && !LLVMGetNextUse(LLVMGetFirstUse(value));
}

bool uc_is_used_outside(struct uc_loop *loop, LLVMValueRef instruction) {
  for (LLVMUseRef use = LLVMGetFirstUse(instruction); use; use = LLVMGetNextUse(use))
    if (!uc_is_inside(loop, LLVMGetUser(use)))
      return true;
  return false;
}

/* A value under examination counts as known, so that cycles through phis are. */
static bool may_be_known(struct uc_function *function, struct uc_loop *nest, LLVMValueRef value,
                         struct uc_pool *seen) {
  int64_t offset;
  if (!uc_is_inside(nest, value))
    return LLVMIsAConstant(value) ||
           (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind &&
            LLVMIsAAllocaInst(uc_split_address(function, value, &offset)));
  void **slot = uc_slot(seen, value, 0);
  if (*slot)
    return true;
  *slot = seen;
  if (LLVMIsALoadInst(value)) {
    LLVMValueRef object = uc_object_of(uc_address_of(value));
    bool is_table = LLVMIsAAllocaInst(object)
                        ? uc_examine_local(function, nest, object).contents != NULL
                        : uc_constant_contents(object) || !LLVMIsAConstant(object);
    if (!is_table)
      return false;
  } else if (uc_reads_memory(value) || uc_has_effects(value) || uc_is_real_call(function, value)) {
    return false;
  }
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!may_be_known(function, nest, LLVMGetOperand(value, i), seen))
      return false;
  return true;
}

bool uc_leaves(struct uc_loop *loop, LLVMValueRef end) {
  for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++)
    if (!uc_loop_contains(loop, LLVMGetSuccessor(end, i)))
      return true;
  return false;
}

bool uc_exit_may_fold(struct uc_function *function, struct uc_loop *loop, struct uc_loop *nest) {
  LLVMBasicBlockRef block;
  bool folds = false;
  for (size_t i = 0; !folds && (block = uc_loop_block(loop, i)); i++) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    if ((!LLVMIsABranchInst(end) && !LLVMIsASwitchInst(end)) || !uc_leaves(loop, end))
      continue;
    struct uc_pool *seen = uc_pool_new();
    folds = may_be_known(function, nest, LLVMGetOperand(end, 0), seen);
    uc_pool_free(seen);
  }
  return folds;
}

static LLVMTypeRef data_type(LLVMValueRef instruction) {
  return LLVMTypeOf(LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 0) : instruction);
}

static unsigned bits_of(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMIntegerTypeKind:
    return LLVMGetIntTypeWidth(type);
  case LLVMHalfTypeKind:
  case LLVMBFloatTypeKind:
    return 16;
  case LLVMFloatTypeKind:
    return 32;
  default:
    return 64;
  }
}

static bool branches_within(struct uc_loop *loop, LLVMValueRef instruction) {
  unsigned staying = 0;
  if (LLVMIsATerminatorInst(instruction))
    for (unsigned i = 0; i < LLVMGetNumSuccessors(instruction); i++)
      staying += uc_loop_contains(loop, LLVMGetSuccessor(instruction, i));
  return staying > 1;
}

static bool is_header_phi(struct uc_loop *loop, LLVMValueRef instruction) {
  return LLVMIsAPHINode(instruction) &&
         LLVMGetInstructionParent(instruction) == uc_loop_block(loop, 0);
}

struct uc_body uc_survey(struct uc_function *function, struct uc_loop *loop) {
  struct uc_body body = {0};
  LLVMValueRef shared = NULL;
  bool has_two_shared = false, writes_shared = false;
  UC_EACH_INSTRUCTION(each, loop) {
    LLVMValueRef at = each.at;
    LLVMTypeKind kind = LLVMGetTypeKind(data_type(at));
    unsigned bits = bits_of(data_type(at));
    body.size += uc_size_of(function, at);
    body.stores += LLVMIsAStoreInst(at) != NULL;
    body.calls += uc_is_real_call(function, at);
    body.branches += branches_within(loop, at);
    body.carried += is_header_phi(loop, at) && !uc_is_induction(function, at);
    body.has_vectors |= kind == LLVMVectorTypeKind || kind == LLVMScalableVectorTypeKind;
    body.has_float |= kind != LLVMIntegerTypeKind && kind != LLVMPointerTypeKind &&
                      kind != LLVMVoidTypeKind && kind != LLVMStructTypeKind;
    if (LLVMIsALoadInst(at)) {
      body.loads++;
      if (!body.narrowest || bits < body.narrowest)
        body.narrowest = bits;
    }
    if (LLVMGetInstructionOpcode(at) == LLVMAdd && bits > body.widest_sum &&
        !uc_is_induction(function, at) && bits <= 32)
      body.widest_sum = bits;
    body.multiplies |= LLVMGetInstructionOpcode(at) == LLVMMul && !uc_is_induction(function, at);
    body.has_assembly |= LLVMIsACallInst(at) && LLVMIsAInlineAsm(LLVMGetCalledValue(at));
    if (!uc_address_of(at))
      continue;
    LLVMValueRef object = uc_object_of(uc_address_of(at));
    body.uses_locals |= LLVMIsAAllocaInst(object) != NULL;
    body.uses_tables |= uc_constant_contents(object) != NULL;
    if (!uc_is_private(object) && !uc_constant_contents(object)) {
      has_two_shared |= shared && shared != object;
      writes_shared |= LLVMIsAStoreInst(at) != NULL;
      shared = object;
    }
  }
  body.may_overlap = has_two_shared && writes_shared;
  return body;
}

struct uc_strides uc_strides(struct uc_function *function, struct uc_loop *loop,
                             struct uc_loop *outer) {
  struct uc_strides strides = {0};
  UC_EACH_INSTRUCTION(each, loop) {
    LLVMValueRef address = uc_address_of(each.at);
    int64_t stride;
    if (!address)
      continue;
    bool is_known = uc_stride(function, outer, address, &stride);
    bool is_wide = is_known && llabs(stride) > WIDEST_GROUP * bits_of(data_type(each.at)) / 8;
    /* A local array may yet become registers, unless the loop itself moves through it. */
    if (LLVMIsAAllocaInst(uc_object_of(address)))
      strides.scattered += is_wide;
    else if (!is_known || is_wide)
      strides.scattered++;
    else
      strides.invariant += !stride && LLVMIsALoadInst(each.at);
  }
  return strides;
}

/* Walks the body backwards, from each value's last use to its definition. */
struct uc_pressure uc_pressure(struct uc_function *function, struct uc_loop *loop) {
  struct uc_pool *pool = uc_pool_new();
  LLVMBasicBlockRef *blocks = uc_ordered_blocks(function, loop, pool);
  struct uc_pressure pressure = {0, 1};
  unsigned live = 0;
  size_t count = 0;
  while (blocks[count])
    count++;
  while (count--)
    for (LLVMValueRef at = LLVMGetLastInstruction(blocks[count]); at;
         at = LLVMGetPreviousInstruction(at)) {
      if (is_header_phi(loop, at)) {
        pressure.fixed++;
        continue;
      }
      live -= *uc_slot(pool, at, 0) == &live;
      for (int i = 0; i < LLVMGetNumOperands(at); i++) {
        LLVMValueRef operand = LLVMGetOperand(at, i);
        bool is_value = LLVMIsAInstruction(operand) || LLVMIsAArgument(operand);
        if (!is_value || is_header_phi(loop, operand) || *uc_slot(pool, operand, 0))
          continue;
        bool is_inside = uc_is_inside(loop, operand);
        /* Counters and addresses fold into addressing modes. */
        bool is_temporary = is_inside && !uc_is_induction(function, operand);
        *uc_slot(pool, operand, 0) = is_temporary ? &live : &pressure.fixed;
        live += is_temporary;
        pressure.fixed += !is_inside;
      }
      if (live > pressure.per_copy)
        pressure.per_copy = live;
    }
  uc_pool_free(pool);
  return pressure;
}
