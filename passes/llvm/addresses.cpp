#include "passes/llvm/addresses.h"
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/PseudoSourceValue.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace uclang {

Addresses::Addresses(MachineFunction &function)
    : function(function), libraryFacts(function.getTarget().getTargetTriple()),
      library(libraryFacts), assumptions(function.getFunction()),
      dominators(function.getFunction()), loops(dominators),
      evolution(function.getFunction(), library, assumptions, dominators, loops) {}

void Addresses::addLoop(const MachineBasicBlock &header, size_t index) {
  if (const Loop *loop = loops.getLoopFor(header.getBasicBlock()))
    loopIndex.try_emplace(loop, index);
}

uc_access Addresses::describe(const MachineMemOperand &operand) {
  const Value *pointer = operand.getValue();
  if (const auto *slot = dyn_cast_or_null<FixedStackPseudoSourceValue>(operand.getPseudoValue()))
    pointer = function.getFrameInfo().getObjectAllocation(slot->getFrameIndex());
  if (!pointer || !operand.getSize().isPrecise() || operand.getSize().isScalable())
    return {};
  uc_access access = {};
  access.offset = operand.getOffset();
  const SCEV *base = evolution.getSCEV(const_cast<Value *>(pointer));
  for (auto &step : access.steps) {
    const auto *sequence = dyn_cast<SCEVAddRecExpr>(base);
    const auto *stride =
        sequence ? dyn_cast<SCEVConstant>(sequence->getStepRecurrence(evolution)) : nullptr;
    if (!stride || !loopIndex.contains(sequence->getLoop()))
      break;
    step = {loopIndex[sequence->getLoop()], stride->getAPInt().getSExtValue()};
    base = sequence->getStart();
  }
  if (const auto *sum = dyn_cast<SCEVAddExpr>(base))
    if (const auto *offset = dyn_cast<SCEVConstant>(sum->getOperand(0))) {
      access.offset += offset->getAPInt().getSExtValue();
      base = evolution.getMinusSCEV(base, offset);
    }
  // What is left may differ from one iteration to the next.
  for (const Loop *loop : loops)
    if (!evolution.isLoopInvariant(base, loop))
      return {};
  access.base = bases.try_emplace(base, bases.size()).first->second;
  access.size = operand.getSize().getValue().getFixedValue();
  return access;
}

} // namespace uclang
