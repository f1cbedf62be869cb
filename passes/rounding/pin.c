/* Pinning: puts in the place of each open operation one that every pass must round alike. */
#include "passes/hints.h"
#include "passes/rounding/operations.h"
#include "passes/rounding/rounding.h"
#include <string.h>

struct pinning {
  struct uc_function *function;
  LLVMBuilderRef builder;
  LLVMTypeRef last_type; /* The target is slow to ask, so its last answer is remembered. */
  bool fuses_last_type;
};

static bool fuses(struct pinning *pinning, LLVMTypeRef type) {
  if (type != pinning->last_type)
    pinning->fuses_last_type = uc_target_fuses(pinning->function, type);
  pinning->last_type = type;
  return pinning->fuses_last_type;
}

static LLVMValueRef intrinsic(struct pinning *pinning, const char *name, LLVMTypeRef type) {
  return LLVMGetIntrinsicDeclaration(LLVMGetGlobalParent(pinning->function->ir),
                                     LLVMLookupIntrinsicID(name, strlen(name)), &type, 1);
}

static LLVMValueRef with_flags_of(LLVMValueRef original, LLVMValueRef value) {
  if (LLVMIsAInstruction(value))
    LLVMSetFastMathFlags(value, LLVMGetFastMathFlags(original));
  return value;
}

static LLVMValueRef rounded_product(struct pinning *pinning, LLVMValueRef sum) {
  LLVMPositionBuilderBefore(pinning->builder, sum);
  return with_flags_of(
      sum, LLVMBuildFMul(pinning->builder, LLVMGetOperand(sum, 0), LLVMGetOperand(sum, 1), ""));
}

static void split(struct pinning *pinning, LLVMValueRef sum) {
  LLVMValueRef product = rounded_product(pinning, sum);
  LLVMReplaceAllUsesWith(sum, with_flags_of(sum, LLVMBuildFAdd(pinning->builder, product,
                                                               LLVMGetOperand(sum, 2), "")));
  LLVMInstructionEraseFromParent(sum);
}

static void fuse(struct pinning *pinning, LLVMValueRef sum) {
  LLVMSetOperand(sum, LLVMGetNumOperands(sum) - 1, intrinsic(pinning, "llvm.fma", LLVMTypeOf(sum)));
}

/* Whether the loop that `sum` adds up is in one of its first `count` iterations. */
static LLVMValueRef is_among_first(struct pinning *pinning, struct uc_loop *loop, LLVMValueRef sum,
                                   unsigned count) {
  LLVMBuilderRef builder = pinning->builder;
  LLVMTypeRef type = LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(sum)));
  LLVMValueRef total = LLVMGetOperand(sum, 2);
  LLVMPositionBuilderBefore(builder, total);
  LLVMValueRef counter = LLVMBuildPhi(builder, type, "");
  LLVMPositionBuilderBefore(builder, sum);
  LLVMValueRef next = LLVMBuildNUWAdd(builder, counter, LLVMConstInt(type, 1, false), "");
  for (unsigned i = 0; i < LLVMCountIncoming(total); i++) {
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(total, i);
    LLVMValueRef value = uc_loop_contains(loop, from) ? next : LLVMConstNull(type);
    LLVMAddIncoming(counter, &value, &from, 1);
  }
  return LLVMBuildICmp(builder, LLVMIntULT, counter, LLVMConstInt(type, count, false), "");
}

/* At first the factors are the rounded product and 1. That keeps the choice out of the sum's chain
 * of dependences, and leaves a plain addition once the loop is unrolled. */
static void split_at_first(struct pinning *pinning, struct uc_loop *loop, LLVMValueRef sum,
                           unsigned count) {
  LLVMValueRef is_early = is_among_first(pinning, loop, sum, count);
  LLVMValueRef early[] = {rounded_product(pinning, sum), LLVMConstReal(LLVMTypeOf(sum), 1)};
  for (unsigned i = 0; i < 2; i++)
    LLVMSetOperand(
        sum, i, LLVMBuildSelect(pinning->builder, is_early, early[i], LLVMGetOperand(sum, i), ""));
  fuse(pinning, sum);
}

static void pin_multiply_add(struct pinning *pinning, LLVMValueRef sum) {
  struct uc_loop *loop = uc_summing_loop(pinning->function, sum);
  unsigned rounded = loop ? uc_hint(loop, UC_HINT_ROUNDED_PRODUCTS, 0) : 0;
  if (rounded == UC_ALL_ITERATIONS || !fuses(pinning, LLVMTypeOf(sum)))
    split(pinning, sum);
  else if (rounded)
    split_at_first(pinning, loop, sum, rounded);
  else
    fuse(pinning, sum);
}

/* The vectorizers make new calls to an intrinsic, without the attribute. So its arguments are also
 * hidden behind fences, which cost no instruction. */
static void pin_call(struct pinning *pinning, LLVMValueRef call) {
  uc_forbid_folding(call);
  LLVMPositionBuilderBefore(pinning->builder, call);
  for (unsigned i = 0; LLVMIsAIntrinsicInst(call) && i < LLVMGetNumArgOperands(call); i++) {
    LLVMValueRef argument = LLVMGetOperand(call, i);
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(argument));
    if (LLVMIsAConstant(argument) || (kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind))
      continue;
    LLVMValueRef fence = intrinsic(pinning, "llvm.arithmetic.fence", LLVMTypeOf(argument));
    LLVMSetOperand(
        call, i,
        LLVMBuildCall2(pinning->builder, LLVMGlobalGetValueType(fence), fence, &argument, 1, ""));
  }
}

void uc_pin_rounding(struct uc_function *function) {
  struct pinning pinning = {
      .function = function,
      .builder = LLVMCreateBuilderInContext(LLVMGetTypeContext(LLVMTypeOf(function->ir)))};
  for (LLVMValueRef each = uc_next_instruction(function, NULL), next; each; each = next) {
    next = uc_next_instruction(function, each);
    if (uc_is_open_multiply_add(each))
      pin_multiply_add(&pinning, each);
    else if (uc_is_inexact_call(each))
      pin_call(&pinning, each);
  }
  LLVMDisposeBuilder(pinning.builder);
}
