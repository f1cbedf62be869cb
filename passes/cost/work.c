/* Most passes take time in proportion to the code, which the caps on size bound. Some do not. The
 * straight-line vectorizer slides a window of each width over the terms of a reduction, and the
 * combiner asks of each comparison what all the branches before it imply. The code generator slows
 * down on a block of very many floating-point products, or scattered elements of vectors. */
#include "passes/cost/work.h"
#include "passes/analysis/body.h"
#include <string.h>

enum {
  /* Pairs of terms that stand in the same reduction: as many as one of 300 terms has. */
  MOST_PAIRS = 300 * 300 / 2,
  MOST_BLOCKS = 600,
  MOST_IN_BLOCK = 1500,
};

/* These look at other functions, read through every table, or only warn. */
static const char *const idle_passes[] = {
    "EliminateAvailableExternallyPass",
    "ReversePostOrderFunctionAttrsPass",
    "RecomputeGlobalsAAPass",
    "GlobalDCEPass",
    "ConstantMergePass",
    "WarnMissedTransformationsPass",
};

bool uc_trial_skips(const char *pass) {
  for (size_t i = 0; i < sizeof idle_passes / sizeof *idle_passes; i++)
    if (!strcmp(idle_passes[i], pass))
      return true;
  return false;
}

/* Equal for the steps of one reduction, and 0 for what cannot be one. */
static uint64_t reduction_kind(LLVMValueRef value) {
  if (!LLVMIsAInstruction(value) || LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind)
    return 0;
  LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
  switch (opcode) {
  case LLVMFAdd:
  case LLVMFMul:
    return LLVMGetFastMathFlags(value) & LLVMFastMathAllowReassoc ? opcode : 0;
  case LLVMAdd:
  case LLVMMul:
  case LLVMAnd:
  case LLVMOr:
  case LLVMXor:
  case LLVMSelect:
    return opcode;
  case LLVMCall: /* A minimum or a maximum. */
    return LLVMIsAIntrinsicInst(value) && LLVMGetNumArgOperands(value) == 2
               ? (uintptr_t)LLVMGetCalledValue(value)
               : 0;
  default:
    return 0;
  }
}

/* Notes and returns how many steps of a reduction end in this instruction. */
static size_t count_steps(struct uc_pool *pool, LLVMValueRef instruction) {
  uint64_t kind = reduction_kind(instruction);
  if (!kind)
    return 0;
  size_t *steps = UC_NEW(pool, size_t, 1);
  *steps = 1;
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
    LLVMValueRef operand = LLVMGetOperand(instruction, i);
    const size_t *earlier = *uc_slot(pool, operand, kind);
    if (earlier && uc_has_one_use(operand) &&
        LLVMGetInstructionParent(operand) == LLVMGetInstructionParent(instruction))
      *steps += *earlier;
  }
  *uc_slot(pool, instruction, kind) = steps;
  return *steps;
}

static uint64_t count_pairs(LLVMValueRef function) {
  struct uc_pool *pool = uc_pool_new();
  uint64_t pairs = 0;
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
      pairs += count_steps(pool, at);
  uc_pool_free(pool);
  return pairs;
}

static bool is_too_long(LLVMBasicBlockRef block) {
  unsigned accesses = 0, products = 0;
  bool has_lanes = false;
  for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
    accesses += LLVMIsALoadInst(at) || LLVMIsAStoreInst(at);
    products += LLVMGetInstructionOpcode(at) == LLVMFMul ||
                (LLVMIsAIntrinsicInst(at) && LLVMGetNumArgOperands(at) == 3 &&
                 LLVMCanValueUseFastMathFlags(at));
    has_lanes |= LLVMIsAInsertElementInst(at) || LLVMIsAExtractElementInst(at);
  }
  return (has_lanes && accesses > MOST_IN_BLOCK) || products > MOST_IN_BLOCK;
}

static bool has_bounded_blocks(LLVMValueRef function) {
  LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function);
  while (block && !is_too_long(block))
    block = LLVMGetNextBasicBlock(block);
  return !block && LLVMCountBasicBlocks(function) <= MOST_BLOCKS;
}

bool uc_work_is_bounded(const char *pass, LLVMValueRef function) {
  if (!strcmp(pass, "SLPVectorizerPass"))
    return count_pairs(function) <= MOST_PAIRS;
  return strcmp(pass, "InstCombinePass") != 0 || has_bounded_blocks(function);
}
