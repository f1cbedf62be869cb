/* Tells the open operations from the rest. */
#include "passes/rounding/operations.h"
#include <string.h>

/* What LLVM folds to the bits that it would have at run time: routines, under their names for
 * doubles, and intrinsics or families of them. */
static const char *const EXACT[] = {
    "ceil",   "copysign",   "fabs",       "fdim",         "floor",     "fma",       "fmax",
    "fmin",   "fmod",       "fmuladd",    "frexp",        "ldexp",     "logb",      "maximum",
    "maxnum", "minimum",    "minnum",     "modf",         "nearbyint", "nextafter", "remainder",
    "rint",   "round",      "roundeven",  "sqrt",         "trunc",     "masked",    "nexttoward",
    "vector", "maximumnum", "minimumnum", "canonicalize",
};

/* Whether the callee is `routine` for some type: `sin` stands for sinf, sinl and llvm.sin.*. */
static bool calls(LLVMValueRef call, const char *routine) {
  static const char prefix[] = "llvm.";
  size_t length;
  const char *name = LLVMGetValueName2(LLVMGetCalledValue(call), &length);
  if (LLVMIsAIntrinsicInst(call))
    name += strlen(prefix);
  if (strncmp(name, routine, strlen(routine)) != 0)
    return false;
  const char *rest = name + strlen(routine);
  return !*rest || *rest == '.' || !strcmp(rest, "f") || !strcmp(rest, "l");
}

/* Of calls, just those with a floating-point result can have fast-math flags. */
static bool is_call_without(LLVMValueRef instruction, LLVMFastMathFlags waiver) {
  return LLVMIsACallInst(instruction) && LLVMIsAFunction(LLVMGetCalledValue(instruction)) &&
         LLVMCanValueUseFastMathFlags(instruction) && !(LLVMGetFastMathFlags(instruction) & waiver);
}

bool uc_is_strict_call(LLVMValueRef instruction) {
  return is_call_without(instruction, LLVMFastMathApproxFunc);
}

bool uc_is_open_multiply_add(LLVMValueRef instruction) {
  return LLVMIsAIntrinsicInst(instruction) &&
         is_call_without(instruction, LLVMFastMathAllowReassoc) && calls(instruction, "fmuladd");
}

bool uc_is_inexact_call(LLVMValueRef instruction) {
  if (!uc_is_strict_call(instruction) || !uc_is_foldable_call(instruction))
    return false;
  for (size_t i = 0; i < sizeof EXACT / sizeof *EXACT; i++)
    if (calls(instruction, EXACT[i]))
      return false;
  return true;
}

bool uc_is_open_operation(LLVMValueRef instruction) {
  return uc_is_open_multiply_add(instruction) || uc_is_inexact_call(instruction);
}

bool uc_is_power(LLVMValueRef call) { return calls(call, "pow"); }

struct uc_loop *uc_summing_loop(struct uc_function *function, LLVMValueRef instruction) {
  if (!uc_is_open_multiply_add(instruction) ||
      LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMVectorTypeKind)
    return NULL;
  LLVMValueRef total = LLVMIsAPHINode(LLVMGetOperand(instruction, 2));
  struct uc_loop *loop = uc_loop_of(function, LLVMGetInstructionParent(instruction));
  if (!total || !loop || LLVMGetInstructionParent(total) != uc_loop_block(loop, 0))
    return NULL;
  for (unsigned i = 0; i < LLVMCountIncoming(total); i++)
    if (LLVMGetIncomingValue(total, i) == instruction)
      return loop;
  return NULL;
}

void uc_forbid_folding(LLVMValueRef call) {
  static const char name[] = "nobuiltin";
  LLVMAddCallSiteAttribute(
      call, LLVMAttributeFunctionIndex,
      LLVMCreateEnumAttribute(LLVMGetTypeContext(LLVMTypeOf(call)),
                              LLVMGetEnumAttributeKindForName(name, strlen(name)), 0));
}
