// A formula is a SCEV.
#include "passes/llvm/evolution.h"
#include "passes/llvm/compat.h"
#include "passes/llvm/context.h"
#include "passes/llvm/lanes.h"
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;
using namespace uclang;

static const uc_formula *formulaFor(const SCEV *expression) {
  return isa<SCEVCouldNotCompute>(expression) ? nullptr
                                              : reinterpret_cast<const uc_formula *>(expression);
}

static const SCEV *expressionOf(const uc_formula *formula) {
  return reinterpret_cast<const SCEV *>(formula);
}

static const SCEVAddRecExpr *sequenceOf(ScalarEvolution &evolution, Value *value) {
  if (!evolution.isSCEVable(value->getType()))
    return nullptr;
  const auto *sequence = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(value));
  return sequence && sequence->isAffine() ? sequence : nullptr;
}

const uc_formula *uc_backedges(uc_function *function, uc_loop *loop, LLVMBasicBlockRef exiting) {
  ScalarEvolution &evolution = context(function).evolution();
  const SCEV *count = evolution.getExitCount(&unwrap(loop), unwrap(exiting));
  Type *wide = Type::getInt64Ty(evolution.getContext());
  if (!formulaFor(count) || evolution.getTypeSizeInBits(count->getType()) > 64)
    return nullptr;
  return formulaFor(evolution.getNoopOrZeroExtend(count, wide));
}

const uc_formula *uc_distance(uc_function *function, LLVMValueRef from, LLVMValueRef to) {
  ScalarEvolution &evolution = context(function).evolution();
  return formulaFor(
      evolution.getMinusSCEV(evolution.getSCEV(unwrap(to)), evolution.getSCEV(unwrap(from))));
}

bool uc_is_number(const uc_formula *formula, int64_t *number) {
  const auto *constant = dyn_cast_or_null<SCEVConstant>(expressionOf(formula));
  if (!constant || constant->getAPInt().getSignificantBits() > 32)
    return false;
  *number = constant->getAPInt().getSExtValue();
  return true;
}

bool uc_is_known_before(uc_function *function, const uc_formula *formula, uc_loop *loop) {
  ScalarEvolution &evolution = context(function).evolution();
  auto isAwkward = [&](const SCEV *part) {
    if (const auto *sequence = dyn_cast<SCEVAddRecExpr>(part))
      return !sequence->isAffine() || !sequence->getLoop()->contains(&unwrap(loop));
    const auto *quotient = dyn_cast<SCEVUDivExpr>(part);
    const auto *divisor = quotient ? dyn_cast<SCEVConstant>(quotient->getRHS()) : nullptr;
    return quotient && (!divisor || divisor->isZero());
  };
  const SCEV *expression = expressionOf(formula);
  return expression && evolution.isAvailableAtLoopEntry(expression, &unwrap(loop)) &&
         !SCEVExprContains(expression, isAwkward);
}

bool uc_never_wraps(uc_function *function, LLVMValueRef value) {
  ScalarEvolution &evolution = context(function).evolution();
  const SCEVAddRecExpr *sequence = sequenceOf(evolution, unwrap(value));
  if (!sequence)
    return false;
  // Scalar evolution moves an extension inside only where it proves this.
  Type *wider =
      Type::getIntNTy(evolution.getContext(), 2 * evolution.getTypeSizeInBits(sequence->getType()));
  return isa<SCEVAddRecExpr>(evolution.getZeroExtendExpr(sequence, wider));
}

unsigned uc_unsigned_bits(uc_function *function, LLVMValueRef value) {
  ScalarEvolution &evolution = context(function).evolution();
  return evolution.getUnsignedRangeMax(evolution.getSCEV(unwrap(value))).getActiveBits();
}

static InstructionCost costInLanes(const TargetTransformInfo &target, const Loop &loop,
                                   Instruction &instruction, unsigned lanes) {
  constexpr auto kind = TargetTransformInfo::TCK_RecipThroughput;
  auto widened = [&](Type *type) { return lanes > 1 ? FixedVectorType::get(type, lanes) : type; };
  unsigned opcode = instruction.getOpcode();
  if (isa<LoadInst, StoreInst>(instruction))
    return target.getMemoryOpCost(opcode, widened(getLoadStoreType(&instruction)),
                                  getLoadStoreAlignment(&instruction), 0, kind);
  if (!uc_can_widen(wrap(&instruction)))
    return target.getInstructionCost(&instruction, kind);
  Type *type = widened(instruction.getType());
  Type *first = widened(instruction.getOperand(0)->getType());
  if (isa<CastInst>(instruction))
    return target.getCastInstrCost(opcode, type, first, TTI::CastContextHint::None, kind);
  if (auto *comparison = dyn_cast<CmpInst>(&instruction))
    return target.getCmpSelInstrCost(opcode, first, type, comparison->getPredicate(), kind);
  // A mask in a vector costs as little from any comparison as from this one.
  if (isa<SelectInst>(instruction))
    return target.getCmpSelInstrCost(opcode, type, first, CmpInst::ICMP_SGT, kind);
  if (auto *call = dyn_cast<IntrinsicInst>(&instruction)) {
    SmallVector<Type *> parameters;
    for (Value *argument : call->args())
      parameters.push_back(argument->getType() == call->getType() ? type : argument->getType());
    return target.getIntrinsicInstrCost({call->getIntrinsicID(), type, parameters}, kind);
  }
  if (!instruction.isBinaryOp())
    return 1;
  TTI::OperandValueInfo second = TTI::getOperandInfo(instruction.getOperand(1));
  if (second.Kind == TTI::OK_AnyValue && loop.isLoopInvariant(instruction.getOperand(1)))
    second.Kind = TTI::OK_UniformValue;
  // The operands tell whether a product is one of narrow numbers.
  SmallVector<const Value *, 2> operands(instruction.operand_values());
  return target.getArithmeticInstrCost(opcode, type, kind, {}, second, operands);
}

unsigned uc_cost_in_lanes(uc_function *function, uc_loop *loop, LLVMValueRef instruction,
                          unsigned lanes) {
  InstructionCost cost = costInLanes(context(function).target(), unwrap(loop),
                                     *unwrap<Instruction>(instruction), lanes);
  return cost.isValid() ? compat::valueOf(cost) : UINT16_MAX;
}
