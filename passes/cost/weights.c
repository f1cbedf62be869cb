/* Sets branch weights in a trial. */
#include "passes/cost/weights.h"
#include "passes/analysis/body.h"
#include <math.h>
#include <string.h>

enum {
  /* A loop runs to its end this many times for each time that it takes one of its early exits. */
  RUNS_PER_EARLY_EXIT = 8,
  /* With odds of this many times its length, a chain of copies nearly always runs to its end. */
  SUREST_CHAIN = 16,
  /* Against a stride that the code spells out being 1. */
  STRIDE_ODDS = 1000,
};

static bool is_two_way(LLVMValueRef end) {
  return LLVMIsABranchInst(end) && LLVMIsConditional(end);
}

static void favour(LLVMValueRef branch, bool first, unsigned odds) {
  static const char kind[] = "prof", name[] = "branch_weights";
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(branch));
  LLVMTypeRef type = LLVMInt32TypeInContext(context);
  LLVMMetadataRef parts[] = {LLVMMDStringInContext2(context, name, strlen(name)),
                             LLVMValueAsMetadata(LLVMConstInt(type, first ? odds : 1, false)),
                             LLVMValueAsMetadata(LLVMConstInt(type, first ? 1 : odds, false))};
  LLVMSetMetadata(branch, LLVMGetMDKindIDInContext(context, kind, strlen(kind)),
                  LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, parts, 3)));
}

/* The test that counts the iterations: the one that branches back, or else the first. */
static LLVMValueRef usual_exit(struct uc_loop *loop) {
  LLVMValueRef first = NULL;
  LLVMBasicBlockRef header = uc_loop_block(loop, 0), block;
  for (size_t i = 0; (block = uc_loop_block(loop, i)); i++) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    if (!uc_leaves(loop, end))
      continue;
    for (unsigned k = 0; k < LLVMGetNumSuccessors(end); k++)
      if (LLVMGetSuccessor(end, k) == header)
        return end;
    first = first ? first : end;
  }
  return first;
}

/* Early exits get weights too, or they would count as rare in a loop and as even bets once it is
 * unrolled. */
void uc_set_exit_weights(struct uc_loop *loop, unsigned trips) {
  LLVMValueRef usual = usual_exit(loop);
  unsigned early_odds =
      trips < INT32_MAX / RUNS_PER_EARLY_EXIT ? trips * RUNS_PER_EARLY_EXIT : INT32_MAX;
  LLVMBasicBlockRef block;
  for (size_t i = 0; trips && (block = uc_loop_block(loop, i)); i++) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    if (is_two_way(end) && uc_leaves(loop, end))
      favour(end, uc_loop_contains(loop, LLVMGetSuccessor(end, 0)),
             end == usual ? trips - 1 : early_odds);
  }
}

/* A loop's mean counts on some very long runs, which the chain cuts short. */
void uc_set_chain_weights(struct uc_loop *loop, unsigned trips, unsigned bound) {
  double odds = trips;
  while (odds < SUREST_CHAIN * (double)bound && odds * (1 - pow(1 - 1 / odds, bound)) < trips)
    odds++;
  uc_set_exit_weights(loop, odds);
}

static bool is_integer(LLVMValueRef value, uint64_t number) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return LLVMIsAConstantInt(value) && LLVMGetTypeKind(type) == LLVMIntegerTypeKind &&
         value == LLVMConstInt(type, number, false);
}

/* Whether the condition has this value whenever an argument that it compares with 1 is not 1. */
static bool follows_unless_one(LLVMValueRef condition, bool value) {
  if (!LLVMIsAInstruction(condition))
    return false;
  LLVMOpcode opcode = LLVMGetInstructionOpcode(condition);
  if (opcode == LLVMICmp)
    return LLVMGetICmpPredicate(condition) == (value ? LLVMIntNE : LLVMIntEQ) &&
           LLVMIsAArgument(LLVMGetOperand(condition, 0)) &&
           is_integer(LLVMGetOperand(condition, 1), 1);
  /* `a || b` may be written `a ? true : b`, and `a && b` as `a ? b : false`. */
  bool is_select =
      opcode == LLVMSelect && is_integer(LLVMGetOperand(condition, value ? 1 : 2), value);
  return (is_select || opcode == (value ? LLVMOr : LLVMAnd)) &&
         (follows_unless_one(LLVMGetOperand(condition, 0), value) ||
          follows_unless_one(LLVMGetOperand(condition, is_select && value ? 2 : 1), value));
}

static void set_known_trips(struct uc_function *function, struct uc_loop *loop, void *unused) {
  (void)unused;
  uc_set_exit_weights(loop, uc_trips_of(function, loop).exact);
}

/* The vectorizer bets that an unknown stride is 1, and tests that at run time. Code that spells out
 * a stride seldom passes 1, so in a trial the bet is lost. */
void uc_set_final_weights(struct uc_function *function) {
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function->ir); block;
       block = LLVMGetNextBasicBlock(block)) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    for (int value = 0; value < 2 && is_two_way(end); value++)
      if (follows_unless_one(LLVMGetCondition(end), value))
        favour(end, value, STRIDE_ODDS);
  }
  uc_each_loop(function, NULL, set_known_trips, NULL);
}
