#include "passes/analysis/shapes.h"

/* A loop with more carried values is a recurrence rather than a few sums. */
enum { MOST_REDUCTIONS = 3 };

bool uc_is_recurrence(struct uc_function *function, struct uc_loop *loop) {
  return uc_survey(function, loop).carried > MOST_REDUCTIONS;
}

bool uc_has_plain_body(struct uc_function *function, struct uc_loop *loop,
                       const struct uc_trips *trips) {
  if (!function->session->vectorizes || !trips->countable || trips->early_exits)
    return false;
  struct uc_body body = uc_survey(function, loop);
  return !body.calls && !body.has_vectors && !body.has_assembly && body.carried <= MOST_REDUCTIONS;
}

bool uc_has_narrow_data(const struct uc_body *body) {
  return !body->has_float && body->narrowest && body->narrowest < body->widest_sum;
}

unsigned uc_usual_trips(struct uc_trips trips) {
  /* Enough to fill any vector loop a few times, with a remainder. */
  enum { LONG_LOOP = 267, FEW_TRIPS = 4 };
  if (trips.exact)
    return trips.exact;
  unsigned most = trips.max && trips.max < LONG_LOOP ? trips.max : LONG_LOOP;
  if (most > 2 * UC_SHORT_LOOP || trips.early_exits)
    return most;
  /* A small bound often follows from a value's bits, and is seldom reached. */
  return most / 2 < FEW_TRIPS ? most / 2 + 1 : FEW_TRIPS;
}

struct uc_trips uc_likely_trips(struct uc_function *function, struct uc_loop *loop) {
  struct uc_trips trips = uc_trips_of(function, loop);
  LLVMBasicBlockRef block;
  for (size_t i = 0; !trips.exact && (block = uc_loop_block(loop, i)); i++) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    if (!LLVMIsABranchInst(end) || !uc_leaves(loop, end) || uc_loop_of(function, block) != loop)
      continue;
    int64_t limit = uc_constant_of(LLVMGetCondition(end), LLVMICmp), step;
    if (limit > 0 && limit < INT32_MAX &&
        uc_stride(function, loop, LLVMGetOperand(LLVMGetCondition(end), 0), &step) && step > 0 &&
        (!trips.max || limit / step + 1 < trips.max))
      trips.max = limit / step + 1;
  }
  return trips;
}

LLVMValueRef uc_without_casts(LLVMValueRef value) {
  while (LLVMIsACastInst(value))
    value = LLVMGetOperand(value, 0);
  return value;
}

int64_t uc_constant_of(LLVMValueRef value, LLVMOpcode opcode) {
  if (LLVMGetInstructionOpcode(value) != opcode)
    return 0;
  LLVMValueRef constant = LLVMIsAConstantInt(LLVMGetOperand(value, 1));
  return constant && LLVMGetIntTypeWidth(LLVMTypeOf(constant)) <= 64
             ? LLVMConstIntGetSExtValue(constant)
             : 0;
}

/* LLVM may have replaced the other loop's last count by its bound, rounded down with a mask. */
static bool is_left_over(struct uc_function *function, struct uc_loop *loop, LLVMValueRef start,
                         unsigned depth) {
  if (!LLVMIsAInstruction(start) || !depth)
    return false;
  LLVMBasicBlockRef block = LLVMGetInstructionParent(start);
  struct uc_loop *home = uc_loop_of(function, block);
  if (home && !uc_loop_contains(home, uc_loop_block(loop, 0)))
    return uc_is_induction(function, start) && uc_constant_of(start, LLVMAdd) > 1;
  int64_t mask = uc_constant_of(start, LLVMAnd);
  if (mask && !(mask & 1) && (uint32_t)mask > UINT16_MAX)
    return true;
  bool is_merge = LLVMIsAPHINode(start) && !(home && uc_loop_block(home, 0) == block);
  bool is_found = false;
  if (is_merge || LLVMIsACastInst(start) || uc_constant_of(start, LLVMAdd))
    for (int i = 0; i < LLVMGetNumOperands(start); i++)
      is_found |= is_left_over(function, loop, LLVMGetOperand(start, i), depth - 1);
  return is_found;
}

bool uc_is_remainder(struct uc_function *function, struct uc_loop *loop) {
  enum { DEPTH = 6 };
  for (LLVMValueRef phi = LLVMGetFirstInstruction(uc_loop_block(loop, 0)); LLVMIsAPHINode(phi);
       phi = LLVMGetNextInstruction(phi))
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
      if (!uc_loop_contains(loop, LLVMGetIncomingBlock(phi, i)) &&
          LLVMGetTypeKind(LLVMTypeOf(phi)) == LLVMIntegerTypeKind &&
          is_left_over(function, loop, LLVMGetIncomingValue(phi, i), DEPTH) &&
          uc_is_induction(function, phi))
        return true;
  return false;
}
