// Facts about values, and LLVM's folding of them.
#include "passes/llvm/compat.h"
#include "passes/llvm/context.h"
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace uclang;

static const DataLayout &layout(uc_function *function) {
  return context(function).function().getDataLayout();
}

unsigned uc_size_of(uc_function *function, LLVMValueRef instruction) {
  InstructionCost cost = context(function).target().getInstructionCost(
      unwrap<Instruction>(instruction), TargetTransformInfo::TCK_CodeSize);
  return cost.isValid() ? compat::valueOf(cost) : 1;
}

bool uc_writes_memory(LLVMValueRef instruction) {
  return unwrap<Instruction>(instruction)->mayWriteToMemory();
}

bool uc_reads_memory(LLVMValueRef instruction) {
  return unwrap<Instruction>(instruction)->mayReadFromMemory();
}

bool uc_has_effects(LLVMValueRef instruction) {
  return unwrap<Instruction>(instruction)->mayHaveSideEffects();
}

bool uc_is_real_call(uc_function *function, LLVMValueRef instruction) {
  auto *call = dyn_cast<CallBase>(unwrap(instruction));
  if (!call || call->isInlineAsm())
    return false;
  Function *callee = call->getCalledFunction();
  return !callee || context(function).target().isLoweredToCall(callee);
}

bool uc_is_foldable_call(LLVMValueRef instruction) {
  auto *call = dyn_cast<CallBase>(unwrap(instruction));
  return call && call->getCalledFunction() &&
         canConstantFoldCallTo(call, call->getCalledFunction());
}

bool uc_is_marker(LLVMValueRef instruction) {
  auto *intrinsic = dyn_cast<IntrinsicInst>(unwrap(instruction));
  return intrinsic && intrinsic->isAssumeLikeIntrinsic() && intrinsic->getType()->isVoidTy();
}

static const SCEV *evolutionOf(uc_function *function, LLVMValueRef value) {
  ScalarEvolution &evolution = context(function).evolution();
  return evolution.isSCEVable(unwrap(value)->getType()) ? evolution.getSCEV(unwrap(value))
                                                        : nullptr;
}

bool uc_is_induction(uc_function *function, LLVMValueRef value) {
  const auto *recurrence = dyn_cast_or_null<SCEVAddRecExpr>(evolutionOf(function, value));
  return recurrence && recurrence->isAffine();
}

bool uc_stride(uc_function *function, uc_loop *handle, LLVMValueRef value, int64_t *stride) {
  Loop &loop = unwrap(handle);
  ScalarEvolution &evolution = context(function).evolution();
  const SCEV *expression = evolutionOf(function, value);
  if (!expression)
    return false;
  // The stride is the sum over the recurrences of `loop`; inner loops only lead to their starts.
  *stride = 0;
  SmallVector<std::pair<const SCEV *, int64_t>> terms = {{expression, 1}};
  while (!terms.empty()) {
    auto [term, scale] = terms.pop_back_val();
    if (evolution.isLoopInvariant(term, &loop))
      continue;
    const auto *recurrence = dyn_cast<SCEVAddRecExpr>(term);
    const auto *product = dyn_cast<SCEVMulExpr>(term);
    const auto *factor = dyn_cast<SCEVConstant>(product ? product->getOperand(0)
                                                : recurrence && recurrence->getLoop() == &loop
                                                    ? recurrence->getStepRecurrence(evolution)
                                                    : term);
    int64_t scaled = 0;
    if (recurrence && recurrence->getLoop() != &loop)
      terms.emplace_back(recurrence->getStart(), scale);
    else if (isa<SCEVAddExpr, SCEVIntegralCastExpr>(term))
      for (const SCEV *operand : term->operands())
        terms.emplace_back(operand, scale);
    else if (!factor || factor->getAPInt().getSignificantBits() > 32 ||
             !(recurrence || (product && product->getNumOperands() == 2)) ||
             MulOverflow(scale, factor->getAPInt().getSExtValue(), scaled))
      return false;
    else if (recurrence)
      AddOverflow(*stride, scaled, *stride);
    else
      terms.emplace_back(product->getOperand(1), scaled);
  }
  return true;
}

unsigned uc_signed_bits(uc_function *function, LLVMValueRef value) {
  return context(function)
      .evolution()
      .getSignedRange(evolutionOf(function, value))
      .getMinSignedBits();
}

unsigned uc_register_count(uc_function *function, bool vector) {
  const TargetTransformInfo &target = context(function).target();
  return target.getNumberOfRegisters(target.getRegisterClassForType(vector));
}

LLVMValueRef uc_stand_in(uc_function *function, LLVMTypeRef handle, unsigned index) {
  FunctionContext &in = context(function);
  Type *type = unwrap(handle);
  if (!in.standIns)
    in.standIns = std::make_unique<Module>("", type->getContext());
  Function *&holder = in.standInsByType[type];
  if (!holder) {
    SmallVector<Type *, UC_STAND_INS> parameters(UC_STAND_INS, type);
    holder = Function::Create(FunctionType::get(type, parameters, false),
                              GlobalValue::ExternalLinkage, "", *in.standIns);
  }
  return wrap(holder->getArg(index));
}

LLVMValueRef uc_simplify(uc_function *function, LLVMValueRef handle, LLVMValueRef *operands,
                         unsigned count) {
  auto *instruction = unwrap<Instruction>(handle);
  ArrayRef<Value *> values(unwrap(operands), count);
  SimplifyQuery query(layout(function), &context(function).library());
  // The simplifier would read a call's arguments partly from the call itself.
  if (auto *call = dyn_cast<CallBase>(instruction))
    return call->hasOperandBundles()
               ? nullptr
               : wrap(simplifyCall(call, values.back(), values.drop_back(), query));
  if (auto *compare = dyn_cast<CmpInst>(instruction))
    return wrap(simplifyCmpInst(compare->getPredicate(), values[0], values[1], query));
  return wrap(simplifyInstructionWithOperands(instruction, values, query));
}

LLVMBasicBlockRef uc_switch_target(LLVMValueRef instruction, LLVMValueRef value) {
  return wrap(unwrap<SwitchInst>(instruction)
                  ->findCaseValue(unwrap<ConstantInt>(value))
                  ->getCaseSuccessor());
}

LLVMValueRef uc_read_constant(uc_function *function, LLVMValueRef handle, int64_t offset,
                              LLVMTypeRef type) {
  auto *contents = unwrap<Constant>(handle);
  TypeSize size = layout(function).getTypeStoreSize(unwrap(type));
  if (offset < 0 || size.isScalable() ||
      offset + size.getFixedValue() > layout(function).getTypeAllocSize(contents->getType()))
    return nullptr;
  APInt at(layout(function).getIndexSizeInBits(0), offset);
  return wrap(ConstantFoldLoadFromConst(contents, unwrap(type), at, layout(function)));
}

LLVMValueRef uc_constant_contents(LLVMValueRef value) {
  auto *global = dyn_cast<GlobalVariable>(unwrap(value));
  return global && global->isConstant() && global->hasDefinitiveInitializer()
             ? wrap(global->getInitializer())
             : nullptr;
}

LLVMValueRef uc_split_address(uc_function *function, LLVMValueRef address, int64_t *offset) {
  return wrap(GetPointerBaseWithConstantOffset(unwrap(address), *offset, layout(function)));
}

int64_t uc_element_offset(LLVMValueRef handle, LLVMValueRef *indices, unsigned count) {
  auto *element = unwrap<GetElementPtrInst>(handle);
  const DataLayout &layout = element->getDataLayout();
  APInt offset(layout.getIndexTypeSizeInBits(element->getType()), 0);
  SmallVector<const Value *> values(unwrap(indices), unwrap(indices) + count);
  GEPOperator::accumulateConstantOffset(element->getSourceElementType(), values, layout, offset);
  return offset.getSExtValue();
}

LLVMValueRef uc_object_of(LLVMValueRef address) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(unwrap(address), objects);
  return objects.size() == 1 ? wrap(objects[0]) : address;
}

bool uc_is_private(LLVMValueRef object) { return isIdentifiedFunctionLocal(unwrap(object)); }

uint64_t uc_allocation_size(LLVMValueRef handle) {
  auto *allocation = unwrap<AllocaInst>(handle);
  std::optional<TypeSize> size = allocation->getAllocationSize(allocation->getDataLayout());
  return size && !size->isScalable() ? size->getFixedValue() : 0;
}
