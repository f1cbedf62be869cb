// Asks scalar evolution.
#include "passes/llvm/formulas.h"
#include "passes/llvm/compat.h"
#include "passes/llvm/context.h"
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;
using namespace uclang;

static const SCEV *expressionOf(const uc_formula *formula) {
  return reinterpret_cast<const SCEV *>(formula);
}

static const uc_formula *formulaFor(const SCEV *expression) {
  return isa<SCEVCouldNotCompute>(expression) ? nullptr
                                              : reinterpret_cast<const uc_formula *>(expression);
}

const uc_formula *uc_formula_of(uc_function *function, LLVMValueRef value) {
  return formulaFor(context(function).evolution().getSCEV(unwrap(value)));
}

const uc_formula *uc_exit_count(uc_function *function, uc_loop *loop, LLVMBasicBlockRef exiting) {
  return formulaFor(context(function).evolution().getExitCount(&unwrap(loop), unwrap(exiting)));
}

const uc_formula *uc_most_repeats(uc_function *function, uc_loop *loop) {
  return formulaFor(context(function).evolution().getSymbolicMaxBackedgeTakenCount(&unwrap(loop)));
}

uc_progression uc_progression_of(uc_function *function, const uc_formula *formula) {
  const auto *recurrence = dyn_cast<SCEVAddRecExpr>(expressionOf(formula));
  if (!recurrence || !recurrence->isAffine())
    return {};
  return {wrap(const_cast<Loop *>(recurrence->getLoop())), formulaFor(recurrence->getStart()),
          formulaFor(recurrence->getStepRecurrence(context(function).evolution()))};
}

LLVMValueRef uc_sole_variable(const uc_formula *formula) {
  Value *variable = nullptr;
  bool hasOthers = SCEVExprContains(expressionOf(formula), [&](const SCEV *part) {
    const auto *unknown = dyn_cast<SCEVUnknown>(part);
    return isa<SCEVAddRecExpr>(part) || (unknown && std::exchange(variable, unknown->getValue()));
  });
  return variable && !hasOthers && variable->getType()->isIntegerTy() ? wrap(variable) : nullptr;
}

bool uc_evaluate(uc_function *function, const uc_formula *formula, LLVMValueRef variable,
                 int64_t value, int64_t *result) {
  ScalarEvolution &evolution = context(function).evolution();
  ValueToSCEVMapTy given;
  if (variable)
    given[unwrap(variable)] = evolution.getConstant(
        APInt(64, value).sextOrTrunc(unwrap(variable)->getType()->getIntegerBitWidth()));
  const auto *constant = dyn_cast<SCEVConstant>(
      SCEVParameterRewriter::rewrite(expressionOf(formula), evolution, given));
  if (constant)
    *result = int64_t(constant->getAPInt().getLimitedValue(INT64_MAX));
  return constant;
}

bool uc_can_expand(uc_function *function, const uc_formula *formula, LLVMValueRef before) {
  return compat::expander<SCEVExpander>(context(function).evolution())
      .isSafeToExpandAt(expressionOf(formula), unwrap<Instruction>(before));
}

LLVMValueRef uc_expand_formula(uc_function *function, const uc_formula *formula,
                               LLVMValueRef before) {
  return wrap(compat::expander<SCEVExpander>(context(function).evolution())
                  .expandCodeFor(expressionOf(formula), nullptr,
                                 unwrap<Instruction>(before)->getIterator()));
}
