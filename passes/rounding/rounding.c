/* Replaces llvm.fmuladd with llvm.fma or with a multiplication and an addition. */
#include "passes/rounding/rounding.h"
#include "passes/analysis/body.h"
#include "passes/hints.h"
#include <string.h>

static unsigned intrinsic(const char *name) { return LLVMLookupIntrinsicID(name, strlen(name)); }

/* Who allows reassociation does not expect particular bits. */
static bool is_open(LLVMValueRef instruction) {
  return LLVMIsAIntrinsicInst(instruction) &&
         LLVMGetIntrinsicID(LLVMGetCalledValue(instruction)) == intrinsic("llvm.fmuladd") &&
         !(LLVMGetFastMathFlags(instruction) & LLVMFastMathAllowReassoc);
}

bool uc_rounding_is_open(struct uc_loop *loop) {
  UC_EACH_INSTRUCTION(each, loop) {
    if (is_open(each.at))
      return true;
  }
  return false;
}

static LLVMValueRef with_flags_of(LLVMValueRef original, LLVMValueRef value) {
  if (LLVMIsAInstruction(value))
    LLVMSetFastMathFlags(value, LLVMGetFastMathFlags(original));
  return value;
}

/* Leaves `sum` for dead. */
static void split(LLVMBuilderRef builder, LLVMValueRef sum) {
  LLVMPositionBuilderBefore(builder, sum);
  LLVMValueRef product = with_flags_of(
      sum, LLVMBuildFMul(builder, LLVMGetOperand(sum, 0), LLVMGetOperand(sum, 1), ""));
  LLVMReplaceAllUsesWith(
      sum, with_flags_of(sum, LLVMBuildFAdd(builder, product, LLVMGetOperand(sum, 2), "")));
}

static void fuse(struct uc_function *function, LLVMValueRef sum) {
  LLVMTypeRef type = LLVMTypeOf(sum);
  LLVMSetOperand(sum, LLVMGetNumOperands(sum) - 1,
                 LLVMGetIntrinsicDeclaration(LLVMGetGlobalParent(function->ir),
                                             intrinsic("llvm.fma"), &type, 1));
}

/* Whether the operation adds to a running sum, and is all that does. */
static bool accumulates(LLVMValueRef sum) {
  LLVMValueRef total = LLVMIsAPHINode(LLVMGetOperand(sum, 2));
  for (unsigned i = 0; total && i < LLVMCountIncoming(total); i++)
    if (LLVMGetIncomingValue(total, i) == sum)
      return true;
  return false;
}

void uc_settle_rounding(struct uc_function *function, struct uc_loop *loop) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetTypeContext(LLVMTypeOf(function->ir)));
  UC_EACH_INSTRUCTION(each, loop) {
    if (!is_open(each.at) || !LLVMGetFirstUse(each.at))
      continue;
    bool is_rounded = uc_hint(loop, UC_HINT_ROUNDED_PRODUCTS, 0) && accumulates(each.at);
    if (!is_rounded && uc_target_fuses(function, LLVMTypeOf(each.at)))
      fuse(function, each.at);
    else
      split(builder, each.at);
  }
  LLVMDisposeBuilder(builder);
}
