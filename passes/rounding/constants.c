/* Spreads "may be a constant in some copy" from literals through phis, arithmetic and memory, until
 * nothing changes. Every loop counts as one that may be unrolled. */
#include "passes/rounding/constants.h"
#include "passes/analysis/body.h"
#include "passes/rounding/operations.h"

/* What may be a constant: a value itself, or something in the object that it points to. */
enum fact { VALUE, CONTENTS };

struct analysis {
  struct uc_function *function;
  struct uc_pool *facts;
  bool at_link, has_changed;
};

static bool has_fact(struct analysis *analysis, LLVMValueRef value, enum fact fact) {
  return *uc_slot(analysis->facts, value, fact);
}

static void add_fact(struct analysis *analysis, LLVMValueRef value, enum fact fact) {
  analysis->has_changed |= !has_fact(analysis, value, fact);
  *uc_slot(analysis->facts, value, fact) = analysis;
}

static bool may_be_constant(struct analysis *analysis, LLVMValueRef value) {
  return LLVMIsAConstant(value) || (analysis->at_link && LLVMIsAArgument(value)) ||
         has_fact(analysis, value, VALUE);
}

static bool may_read_constant(struct analysis *analysis, LLVMValueRef address) {
  LLVMValueRef object = uc_object_of(address);
  if (analysis->at_link || has_fact(analysis, object, CONTENTS))
    return true;
  bool is_variable = LLVMIsAGlobalVariable(object) && !uc_constant_contents(object);
  return !is_variable && may_be_constant(analysis, address);
}

/* Whether one operand can decide the result, as a zero does a product of integers. */
static bool can_absorb(LLVMValueRef instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMMul:
  case LLVMAnd:
  case LLVMOr:
  case LLVMShl:
  case LLVMLShr:
  case LLVMAShr:
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMURem:
  case LLVMSRem:
  case LLVMICmp:
  case LLVMInsertElement:
  case LLVMShuffleVector:
    return true;
  default:
    return false;
  }
}

static bool may_fold(struct analysis *analysis, LLVMValueRef instruction) {
  if (LLVMIsALoadInst(instruction))
    return !LLVMGetVolatile(instruction) && may_read_constant(analysis, uc_address_of(instruction));
  if (LLVMIsAAllocaInst(instruction))
    return false;
  if ((LLVMIsACallInst(instruction) || LLVMIsAInvokeInst(instruction)) &&
      !uc_is_foldable_call(instruction))
    return analysis->at_link;
  bool is_choice = LLVMIsAPHINode(instruction) || LLVMIsASelectInst(instruction), all = true;
  for (int i = LLVMIsASelectInst(instruction) ? 1 : 0; i < LLVMGetNumOperands(instruction); i++) {
    LLVMValueRef operand = LLVMGetOperand(instruction, i);
    if (!may_be_constant(analysis, operand))
      all = false;
    else if (is_choice || (can_absorb(instruction) && !LLVMIsAConstant(operand)))
      return true;
  }
  return all;
}

/* The address to which the instruction may write a constant, or NULL. */
static LLVMValueRef constant_destination(struct analysis *analysis, LLVMValueRef instruction) {
  if (LLVMIsAStoreInst(instruction))
    return may_be_constant(analysis, LLVMGetOperand(instruction, 0)) ? uc_address_of(instruction)
                                                                     : NULL;
  if (!LLVMIsAMemIntrinsic(instruction))
    return NULL;
  LLVMValueRef source = LLVMGetOperand(instruction, 1);
  bool is_copy = LLVMGetTypeKind(LLVMTypeOf(source)) == LLVMPointerTypeKind;
  return (is_copy ? may_read_constant : may_be_constant)(analysis, source)
             ? LLVMGetOperand(instruction, 0)
             : NULL;
}

static void propagate(struct analysis *analysis) {
  do {
    analysis->has_changed = false;
    UC_EACH_IN_FUNCTION(each, analysis->function) {
      LLVMValueRef destination = constant_destination(analysis, each);
      if (destination)
        add_fact(analysis, uc_object_of(destination), CONTENTS);
      else if (!has_fact(analysis, each, VALUE) && may_fold(analysis, each))
        add_fact(analysis, each, VALUE);
    }
  } while (analysis->has_changed);
}

/* A folded product is rounded, as it is at run time on a target that does not fuse. */
static bool is_at_risk(struct analysis *analysis, LLVMValueRef operation) {
  if (has_fact(analysis, operation, VALUE))
    return true;
  if (uc_is_power(operation))
    return has_fact(analysis, LLVMGetOperand(operation, 0), VALUE) ||
           has_fact(analysis, LLVMGetOperand(operation, 1), VALUE);
  return uc_is_open_multiply_add(operation) &&
         may_be_constant(analysis, LLVMGetOperand(operation, 0)) &&
         may_be_constant(analysis, LLVMGetOperand(operation, 1)) &&
         uc_target_fuses(analysis->function, LLVMTypeOf(operation));
}

bool uc_may_fold_open_operation(struct uc_function *function, bool at_link) {
  struct analysis analysis = {.function = function, .facts = uc_pool_new(), .at_link = at_link};
  propagate(&analysis);
  bool found = false;
  UC_EACH_IN_FUNCTION(each, function) {
    found = found || (uc_is_open_operation(each) && is_at_risk(&analysis, each));
  }
  uc_pool_free(analysis.facts);
  return found;
}
