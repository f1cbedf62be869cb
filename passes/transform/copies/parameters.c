/* Follows each parameter through arithmetic, loads and calls, until it meets a loop. */
#include "passes/transform/copies/parameters.h"
#include "passes/analysis/body.h"
#include "passes/llvm/cloning.h"
#include "passes/rounding/operations.h"
#include "passes/transform/copies/gain.h"

/* A larger function is not copied, whatever it would gain. */
enum { LARGEST_FUNCTION = 2500 };

struct callee {
  bool is_copyable;
  struct parameter {
    bool is_examined;
    const struct uc_site *loop;
  } parameters[];
};

static struct callee *facts_of(struct uc_pool *pool, LLVMValueRef function) {
  void **slot = uc_slot(pool, function, 0);
  if (!*slot) {
    struct callee *callee = *slot = uc_allocate(
        pool, sizeof(struct callee) + LLVMCountParams(function) * sizeof(struct parameter));
    callee->is_copyable = uc_can_clone(function) && uc_function_size(function) <= LARGEST_FUNCTION;
  }
  return *slot;
}

LLVMValueRef uc_copyable_callee(struct uc_pool *pool, LLVMValueRef instruction) {
  if (!LLVMIsACallInst(instruction) && !LLVMIsAInvokeInst(instruction))
    return NULL;
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(instruction));
  return callee && !LLVMIsDeclaration(callee) &&
                 LLVMGlobalGetValueType(callee) == LLVMGetCalledFunctionType(instruction) &&
                 facts_of(pool, callee)->is_copyable
             ? callee
             : NULL;
}

struct trace {
  struct uc_function *function;
  struct uc_pool *pool;
  const struct parameter *parameter;
  unsigned depth;
  struct step {
    LLVMValueRef value;
    bool is_loaded; /* From what the parameter points to. */
    struct step *next;
  } *pending;
};

static const struct uc_site *examine(struct uc_session *session, struct uc_pool *pool,
                                     LLVMValueRef function, unsigned index, unsigned depth);

static void follow(struct trace *trace, LLVMValueRef value, bool is_loaded) {
  void **seen = uc_slot(trace->pool, trace->parameter, (uintptr_t)value);
  if (*seen)
    return;
  struct step *step = *seen = UC_NEW(trace->pool, struct step, 1);
  *step = (struct step){value, is_loaded, trace->pending};
  trace->pending = step;
}

static const struct uc_site *passed_on(struct trace *trace, LLVMValueRef value, LLVMValueRef call) {
  LLVMValueRef callee = uc_copyable_callee(trace->pool, call);
  const struct uc_site *site = NULL;
  for (unsigned i = 0; callee && trace->depth && !site && i < LLVMCountParams(callee); i++)
    if (LLVMGetOperand(call, i) == value)
      site = examine(trace->function->session, trace->pool, callee, i, trace->depth - 1);
  return site;
}

static const struct uc_site *visit(struct trace *trace, const struct step *step,
                                   LLVMValueRef user) {
  struct uc_function *function = trace->function;
  struct uc_loop *loop = uc_loop_of(function, LLVMGetInstructionParent(user));
  if (uc_is_real_call(function, user))
    return passed_on(trace, step->value, user);
  if (loop && (step->is_loaded || (LLVMIsABranchInst(user) && uc_leaves(loop, user))) &&
      uc_may_specialize(function, loop)) {
    struct uc_site *site = UC_NEW(trace->pool, struct uc_site, 1);
    *site = uc_site_of(loop);
    return site;
  }
  bool is_address = LLVMGetTypeKind(LLVMTypeOf(step->value)) == LLVMPointerTypeKind;
  /* An index that is known says nothing of the data. */
  if (is_address || !LLVMIsAGetElementPtrInst(user) || !loop)
    follow(trace, user, step->is_loaded || LLVMIsALoadInst(user));
  return NULL;
}

static const struct uc_site *examine(struct uc_session *session, struct uc_pool *pool,
                                     LLVMValueRef function, unsigned index, unsigned depth) {
  struct parameter *parameter = &facts_of(pool, function)->parameters[index];
  if (parameter->is_examined)
    return parameter->loop;
  parameter->is_examined = true;
  struct trace trace = {uc_open_function(session, function), pool, parameter, depth, NULL};
  bool reads = LLVMGetTypeKind(LLVMTypeOf(LLVMGetParam(function, index))) == LLVMPointerTypeKind;
  follow(&trace, LLVMGetParam(function, index), false);
  while (trace.pending && !parameter->loop) {
    const struct step *step = trace.pending;
    trace.pending = step->next;
    for (LLVMUseRef use = LLVMGetFirstUse(step->value); use && !parameter->loop;
         use = LLVMGetNextUse(use))
      if (reads || !LLVMIsALoadInst(LLVMGetUser(use)))
        parameter->loop = visit(&trace, step, LLVMGetUser(use));
  }
  uc_close_function(trace.function);
  return parameter->loop;
}

const struct uc_site *uc_loop_needing(struct uc_session *session, struct uc_pool *pool,
                                      LLVMValueRef function, unsigned index) {
  return examine(session, pool, function, index, UC_DEEPEST_CALL);
}
