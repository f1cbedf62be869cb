#include "passes/llvm/lanes.h"
#include "passes/llvm/compat.h"
#include "passes/llvm/context.h"
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;
using namespace uclang;

// Offsets and the scopes of inlined restrict parameters hold within one iteration only.
static MemoryLocation anywhereIn(Instruction &access) {
  AAMDNodes types;
  types.TBAA = access.getMetadata(LLVMContext::MD_tbaa);
  return MemoryLocation::getBeforeOrAfter(getUnderlyingObject(getLoadStorePointerOperand(&access)),
                                          types);
}

bool uc_may_overlap(uc_function *function, LLVMValueRef accessHandle, LLVMValueRef otherHandle) {
  if (!context(function).aliases())
    return true;
  BatchAAResults aliases(*context(function).aliases());
  aliases.enableCrossIterationMode();
  MemoryLocation place = anywhereIn(*unwrap<Instruction>(accessHandle));
  auto *other = unwrap<Instruction>(otherHandle);
  if (!isModSet(aliases.getModRefInfoMask(place)))
    return false;
  if (isa<LoadInst, StoreInst>(other))
    return aliases.alias(place, anywhereIn(*other)) != AliasResult::NoAlias;
  ModRefInfo effect = aliases.getModRefInfo(other, place);
  return isa<StoreInst>(unwrap(accessHandle)) ? isModOrRefSet(effect) : isModSet(effect);
}

bool uc_is_ordinary(LLVMValueRef handle) {
  auto *instruction = unwrap<Instruction>(handle);
  auto *call = dyn_cast<CallBase>(instruction);
  return isGuaranteedToTransferExecutionToSuccessor(instruction) && !instruction->isVolatile() &&
         !instruction->isAtomic() && !isa<AllocaInst>(instruction) &&
         !(call && (call->isInlineAsm() || call->isStrictFP()));
}

bool uc_can_speculate(LLVMValueRef instruction) {
  return isSafeToSpeculativelyExecute(unwrap<Instruction>(instruction));
}

bool uc_dominates(uc_function *function, LLVMBasicBlockRef one, LLVMBasicBlockRef other) {
  return context(function).dominators().dominates(unwrap(one), unwrap(other));
}

void uc_signed_range(uc_function *function, LLVMValueRef value, int64_t *min, int64_t *max) {
  ScalarEvolution &evolution = context(function).evolution();
  ConstantRange range = evolution.getSignedRange(evolution.getSCEV(unwrap(value)));
  *min = range.getSignedMin().getSExtValue();
  *max = range.getSignedMax().getSExtValue();
}

LLVMBasicBlockRef uc_split_before(LLVMValueRef handle) {
  auto *instruction = unwrap<Instruction>(handle);
  return wrap(instruction->getParent()->splitBasicBlock(instruction));
}

unsigned uc_vector_bits(uc_function *function) {
  FunctionContext &in = context(function);
  return in.function().hasFnAttribute(Attribute::NoImplicitFloat)
             ? 0
             : in.target()
                   .getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector)
                   .getFixedValue();
}

// These take their last operand as a scalar flag, and have one overloaded type like the others.
static bool endsInFlag(Intrinsic::ID id) {
  return id == Intrinsic::abs || id == Intrinsic::ctlz || id == Intrinsic::cttz;
}

bool uc_can_widen(LLVMValueRef handle) {
  auto *instruction = unwrap<Instruction>(handle);
  auto *call = dyn_cast<IntrinsicInst>(instruction);
  if (!call)
    return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, FreezeInst>(
        instruction);
  Intrinsic::ID id = call->getIntrinsicID();
  return isTriviallyVectorizable(id) && !call->hasOperandBundles() &&
         call->getCalledFunction()->getName().count('.') ==
             Intrinsic::getBaseName(id).count('.') + 1 &&
         (endsInFlag(id) || all_of(call->args(), [&](Value *argument) {
            return argument->getType() == call->getType();
          }));
}

LLVMValueRef uc_widen(LLVMValueRef handle, LLVMValueRef *operands, unsigned lanes) {
  auto *scalar = unwrap<Instruction>(handle);
  Type *type = FixedVectorType::get(scalar->getType(), lanes);
  Instruction *vector = scalar->clone();
  vector->dropUnknownNonDebugMetadata();
  unsigned count = scalar->getNumOperands();
  if (auto *call = dyn_cast<IntrinsicInst>(vector)) {
    Intrinsic::ID id = call->getIntrinsicID();
    LLVMTypeRef overload = wrap(type);
    count = call->arg_size() - endsInFlag(id);
    call->setAttributes({});
    call->mutateType(type);
    call->setCalledFunction(
        unwrap<Function>(LLVMGetIntrinsicDeclaration(wrap(scalar->getModule()), id, &overload, 1)));
  }
  vector->mutateType(type);
  for (unsigned i = 0; i < count; i++)
    vector->setOperand(i, unwrap(operands[i]));
  return wrap(vector);
}
