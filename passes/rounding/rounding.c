/* Replaces llvm.fmuladd with llvm.fma or with a multiplication and an addition. */
#include "passes/rounding/rounding.h"
#include "passes/analysis/body.h"
#include <string.h>

static unsigned intrinsic(const char *name) { return LLVMLookupIntrinsicID(name, strlen(name)); }

/* Who allows reassociation does not expect particular bits. */
static bool is_open(LLVMValueRef instruction) {
  return LLVMIsAIntrinsicInst(instruction) &&
         LLVMGetIntrinsicID(LLVMGetCalledValue(instruction)) == intrinsic("llvm.fmuladd") &&
         !(LLVMGetFastMathFlags(instruction) & LLVMFastMathAllowReassoc);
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

static void pin(struct uc_function *function, struct uc_loop *loop, void *unused) {
  (void)unused;
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetTypeContext(LLVMTypeOf(function->ir)));
  UC_EACH_INSTRUCTION(each, loop) {
    if (!is_open(each.at) || !LLVMGetFirstUse(each.at))
      continue;
    if (uc_target_fuses(function, LLVMTypeOf(each.at)))
      fuse(function, each.at);
    else
      split(builder, each.at);
  }
  LLVMDisposeBuilder(builder);
}

void uc_pin_rounding(struct uc_function *function) { uc_each_loop(function, NULL, pin, NULL); }

static void note_sum(struct uc_function *function, struct uc_loop *loop, void *found) {
  (void)function;
  UC_EACH_INSTRUCTION(each, loop) { *(bool *)found |= is_open(each.at) && accumulates(each.at); }
}

/* AArch64 vectorizes a sum in order, which rounds each product. */
bool uc_can_keep_rounding(struct uc_function *function) {
  bool has_sum = false;
  if (!strncmp(LLVMGetTarget(LLVMGetGlobalParent(function->ir)), "aarch64", strlen("aarch64")))
    uc_each_loop(function, NULL, note_sum, &has_sum);
  return !has_sum;
}
