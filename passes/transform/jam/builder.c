#include "passes/transform/jam/builder.h"
#include "passes/analysis/shapes.h"
#include "passes/hints.h"
#include "passes/transform/rewriting.h"
#include <llvm-c/DebugInfo.h>
#include <math.h>
#include <string.h>

/* The odds that a check of legality passes, and that any does in a trial. */
enum { LIKELY = 31, CERTAIN = 10000 };

static unsigned kind(const struct uc_jam_builder *builder, const char *name) {
  return LLVMGetMDKindIDInContext(builder->context, name, strlen(name));
}

static LLVMMetadataRef text(const struct uc_jam_builder *builder, const char *string) {
  return LLVMMDStringInContext2(builder->context, string, strlen(string));
}

static LLVMMetadataRef number(const struct uc_jam_builder *builder, unsigned value) {
  return LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(builder->context), value, false));
}

LLVMBasicBlockRef uc_jam_new_block(const struct uc_jam_builder *builder) {
  return LLVMInsertBasicBlockInContext(builder->context, builder->nest->loops[0].header, "");
}

LLVMValueRef uc_jam_integer(const struct uc_jam_builder *builder, int64_t value) {
  return LLVMConstInt(builder->integer, value, true);
}

void uc_jam_weigh(const struct uc_jam_builder *builder, LLVMValueRef branch, double odds) {
  enum { PRECISION = 100 };
  LLVMMetadataRef weights[] = {text(builder, "branch_weights"),
                               number(builder, (unsigned)fmin(odds * PRECISION, INT32_MAX)),
                               number(builder, PRECISION)};
  LLVMSetMetadata(
      branch, kind(builder, "prof"),
      LLVMMetadataAsValue(builder->context, LLVMMDNodeInContext2(builder->context, weights, 3)));
}

double uc_jam_trial_trips(const struct uc_jam_builder *builder, unsigned loop) {
  return uc_usual_trips(builder->nest->loops[loop].trips);
}

/* The address of a store that never runs may be poison. */
void uc_jam_continue_if(struct uc_jam_builder *builder, LLVMValueRef condition, bool is_likely) {
  LLVMBasicBlockRef next = uc_jam_new_block(builder);
  LLVMValueRef branch = LLVMBuildCondBr(builder->ir, LLVMBuildFreeze(builder->ir, condition, ""),
                                        next, builder->give_up);
  if (builder->nest->function->session->in_trial)
    uc_jam_weigh(builder, branch, CERTAIN);
  else if (is_likely)
    uc_jam_weigh(builder, branch, LIKELY);
  LLVMPositionBuilderAtEnd(builder->ir, next);
}

LLVMValueRef uc_jam_copy(const struct uc_jam_builder *builder, LLVMValueRef original) {
  /* What these say holds only in the original's place and order. */
  static const char *const dropped[] = {"alias.scope", "noalias", "noundef", "llvm.access.group",
                                        "DIAssignID"};
  LLVMValueRef copy = LLVMInstructionClone(original);
  for (size_t i = 0; i < sizeof dropped / sizeof *dropped; i++)
    if (LLVMHasMetadata(copy) && LLVMGetMetadata(copy, kind(builder, dropped[i])))
      LLVMSetMetadata(copy, kind(builder, dropped[i]), NULL);
  LLVMInsertIntoBuilder(builder->ir, copy);
  LLVMInstructionSetDebugLoc(copy, LLVMInstructionGetDebugLoc(original));
  return copy;
}

LLVMValueRef uc_jam_hoisted(struct uc_jam_builder *builder, LLVMValueRef value) {
  value = uc_jam_resolve(builder->nest, value);
  const struct uc_jam_value *inside = uc_jam_value(builder->nest, value);
  if (!inside)
    return value;
  if (LLVMIsAPHINode(value))
    return uc_jam_hoisted(builder, uc_jam_incoming(builder->nest, inside, false));
  if (builder->hoisted[inside->position])
    return builder->hoisted[inside->position];
  int count = LLVMGetNumOperands(value);
  LLVMValueRef *operands = UC_NEW(builder->nest->pool, LLVMValueRef, count);
  for (int i = 0; i < count; i++)
    operands[i] = uc_jam_hoisted(builder, LLVMGetOperand(value, i));
  LLVMValueRef copy = builder->hoisted[inside->position] = uc_jam_copy(builder, value);
  for (int i = 0; i < count; i++)
    LLVMSetOperand(copy, i, operands[i]);
  return copy;
}

static LLVMValueRef supply(void *data, const struct uc_atom *atom) {
  struct uc_jam_builder *builder = data;
  if (atom->leaf)
    return uc_jam_hoisted(builder, atom->leaf);
  return atom == builder->nest->start->summands[0].atom ? builder->start : builder->last_lane;
}

LLVMValueRef uc_jam_expand(struct uc_jam_builder *builder, uc_term term) {
  return uc_expand(&(struct uc_expander){builder->ir, builder->integer, supply, builder}, term);
}

LLVMValueRef uc_jam_advance(struct uc_jam_builder *builder, LLVMValueRef value, uc_term step,
                            LLVMValueRef count) {
  if (uc_is_constant(step, 0) || LLVMIsNull(count))
    return value;
  LLVMValueRef increment = uc_jam_expand(builder, step);
  if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMPointerTypeKind)
    increment = LLVMBuildTruncOrBitCast(builder->ir, increment, LLVMTypeOf(value), "");
  return uc_build_advance(builder->ir, value, increment, count);
}

LLVMValueRef uc_jam_buffer_at(const struct uc_jam_builder *builder,
                              const struct uc_jam_value *value, LLVMValueRef lane) {
  LLVMValueRef buffer = builder->buffers[value->position];
  return LLVMBuildInBoundsGEP2(builder->ir, LLVMGetElementType(LLVMGetAllocatedType(buffer)),
                               buffer, &lane, 1, "");
}

void uc_jam_settle(const struct uc_jam_builder *builder, LLVMValueRef latch, bool may_vectorize,
                   double trips) {
  if (builder->nest->function->session->in_trial && LLVMIsConditional(latch) && trips)
    uc_jam_weigh(builder, latch, fmax(0, trips - 1));
  LLVMContextRef context = builder->context;
  LLVMMetadataRef settled = text(builder, UC_HINT_SETTLED);
  LLVMMetadataRef rolled = text(builder, UC_LLVM_UNROLL_DISABLE);
  LLVMMetadataRef scalar[] = {text(builder, UC_LLVM_VECTORIZED), number(builder, 1)};
  LLVMMetadataRef self = LLVMTemporaryMDNode(context, NULL, 0);
  LLVMMetadataRef properties[] = {self, LLVMMDNodeInContext2(context, &settled, 1),
                                  LLVMMDNodeInContext2(context, &rolled, 1),
                                  LLVMMDNodeInContext2(context, scalar, 2)};
  LLVMMetadataRef id = LLVMMDNodeInContext2(context, properties, may_vectorize ? 3 : 4);
  LLVMMetadataReplaceAllUsesWith(self, id);
  LLVMSetMetadata(latch, kind(builder, "llvm.loop"), LLVMMetadataAsValue(context, id));
}
