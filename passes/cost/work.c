/* Most passes take time in proportion to the code, which the caps on size bound. Two do not. The
 * straight-line vectorizer slides a window of each width over the terms of a reduction, and the
 * combiner asks of each comparison what all the branches before it imply. */
#include "passes/cost/work.h"
#include <string.h>

enum {
  /* Pairs of terms that stand in the same reduction: as many as one of 300 terms has. */
  MOST_PAIRS = 300 * 300 / 2,
  MOST_BLOCKS = 600,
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
    if (earlier && !LLVMGetNextUse(LLVMGetFirstUse(operand)) &&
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

bool uc_work_is_bounded(const char *pass, LLVMValueRef function) {
  if (!strcmp(pass, "SLPVectorizerPass"))
    return count_pairs(function) <= MOST_PAIRS;
  return strcmp(pass, "InstCombinePass") != 0 || LLVMCountBasicBlocks(function) <= MOST_BLOCKS;
}
