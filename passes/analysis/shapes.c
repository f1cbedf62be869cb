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
