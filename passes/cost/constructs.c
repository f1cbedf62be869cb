/* Lists the types, instructions and calls that can be compiled apart from their function, and whose
 * time the model can tell. Whatever is not listed keeps its nest out of trials: a code generator
 * that meets something it cannot lower ends the whole compile. */
#include "passes/cost/constructs.h"
#include <string.h>

/* Wider integers are split into ever more code. */
enum { WIDEST_INTEGER = 512 };

/* A name stands for all that continue it after a dot. */
static const char intrinsics[] =
    /* Integers */
    " abs smax smin umax umin scmp ucmp bswap bitreverse ctpop ctlz cttz fshl fshr"
    " sadd uadd ssub usub smul umul sshl ushl ptrmask"
    /* Floating point */
    " fabs copysign fma fmuladd sqrt minnum maxnum minimum maximum minimumnum maximumnum"
    " floor ceil trunc rint nearbyint round roundeven lrint llrint lround llround fptosi fptoui"
    " sin cos tan asin acos atan atan2 sinh cosh tanh sincos exp exp2 exp10 log log2 log10 pow powi"
    " ldexp frexp modf canonicalize is.fpclass arithmetic.fence experimental.constrained"
    /* Vectors and memory */
    " vector.reduce masked memcpy memmove memset prefetch threadlocal.address"
    " stacksave stackrestore"
    /* What only informs the optimizer, or ends the program */
    " assume expect lifetime invariant launder strip is.constant objectsize sideeffect dbg"
    " experimental.noalias.scope.decl eh.typeid.for trap ubsantrap"
    /* The targets' own arithmetic */
    " x86.sse x86.sse2 x86.sse3 x86.ssse3 x86.sse41 x86.sse42 x86.avx x86.avx2 x86.avx512 x86.fma"
    " x86.bmi x86.aesni x86.pclmulqdq x86.addcarry x86.subborrow x86.vcvtps2ph"
    " aarch64.neon aarch64.crypto aarch64.crc32b aarch64.crc32h aarch64.crc32w aarch64.crc32x"
    " aarch64.crc32cb aarch64.crc32ch aarch64.crc32cw aarch64.crc32cx ";

static bool is_listed_intrinsic(LLVMValueRef callee) {
  size_t length;
  const char *name = LLVMGetValueName2(callee, &length) + strlen("llvm.");
  for (const char *entry = intrinsics + 1; *entry; entry += length + 1) {
    length = strcspn(entry, " ");
    if (!strncmp(name, entry, length) && (name[length] == '.' || !name[length]))
      return true;
  }
  return false;
}

bool uc_type_is_modelled(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMVoidTypeKind:
  case LLVMLabelTypeKind:
  case LLVMMetadataTypeKind:
  case LLVMHalfTypeKind:
  case LLVMBFloatTypeKind:
  case LLVMFloatTypeKind:
  case LLVMDoubleTypeKind:
  case LLVMX86_FP80TypeKind:
  case LLVMFP128TypeKind:
    return true;
  case LLVMIntegerTypeKind:
    return LLVMGetIntTypeWidth(type) <= WIDEST_INTEGER;
  case LLVMPointerTypeKind:
    return !LLVMGetPointerAddressSpace(type);
  case LLVMVectorTypeKind:
  case LLVMArrayTypeKind:
    return uc_type_is_modelled(LLVMGetElementType(type));
  case LLVMStructTypeKind:
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
      if (!uc_type_is_modelled(LLVMStructGetTypeAtIndex(type, i)))
        return false;
    return true;
  default:
    return false;
  }
}

static bool is_modelled_call(LLVMValueRef call) {
  LLVMValueRef callee = LLVMGetCalledValue(call);
  /* Assembly without text is a barrier. Any other may take any time, and talk to the assembler. */
  if (LLVMIsAInlineAsm(callee)) {
    size_t length;
    LLVMGetInlineAsmAsmString(callee, &length);
    return !length;
  }
  if (LLVMIsAFunction(callee) && LLVMGetIntrinsicID(callee))
    return is_listed_intrinsic(callee);
  if (LLVMGetNumOperandBundles(call) ||
      (LLVMIsACallInst(call) && LLVMGetTailCallKind(call) == LLVMTailCallKindMustTail))
    return false;
  switch (LLVMGetInstructionCallConv(call)) {
  case LLVMCCallConv:
  case LLVMFastCallConv:
  case LLVMColdCallConv:
  case LLVMPreserveMostCallConv:
  case LLVMX8664SysVCallConv:
  case LLVMWin64CallConv:
    return true;
  default:
    return false;
  }
}

static bool is_modelled_operation(LLVMValueRef instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMCall:
  case LLVMInvoke:
    return is_modelled_call(instruction);
  case LLVMAlloca:
    return uc_type_is_modelled(LLVMGetAllocatedType(instruction));
  case LLVMRet:
  case LLVMBr:
  case LLVMSwitch:
  case LLVMUnreachable:
  case LLVMLandingPad:
  case LLVMResume:
  case LLVMPHI:
  case LLVMSelect:
  case LLVMICmp:
  case LLVMFCmp:
  case LLVMFNeg:
  case LLVMFreeze:
  case LLVMLoad:
  case LLVMStore:
  case LLVMGetElementPtr:
  case LLVMFence:
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
  case LLVMExtractElement:
  case LLVMInsertElement:
  case LLVMShuffleVector:
  case LLVMExtractValue:
  case LLVMInsertValue:
    return true;
  default:
    return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction);
  }
}

bool uc_block_is_modelled(LLVMBasicBlockRef block) {
  for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
    if (!is_modelled_operation(at) || !uc_type_is_modelled(LLVMTypeOf(at)))
      return false;
    for (int i = 0; i < LLVMGetNumOperands(at); i++)
      if (!uc_type_is_modelled(LLVMTypeOf(LLVMGetOperand(at, i))))
        return false;
  }
  return true;
}
