/* Builds the value graph, simplifying each computation as LLVM will once the nest is unrolled. */
#include "passes/simulate/graph.h"
#include "passes/rounding/operations.h"

/* A division by a constant becomes a multiplication and a shift. */
enum { CONSTANT_DIVISION_SIZE = 2 };

struct uc_node *uc_unknown(struct uc_graph *graph, double size, struct uc_node **operands,
                           unsigned count) {
  struct uc_node *node = UC_NEW(graph->pool, struct uc_node, 1);
  node->base = node;
  node->size = size;
  node->operand_count = count;
  node->operands = UC_NEW(graph->pool, struct uc_node *, count);
  for (unsigned i = 0; i < count; i++)
    node->operands[i] = operands[i];
  node->object = count ? operands[0]->object : NULL;
  node->previous = graph->last;
  return graph->last = node;
}

struct uc_node *uc_either(struct uc_graph *graph, struct uc_node *one, struct uc_node *other) {
  return one == other ? one : uc_unknown(graph, 0, (struct uc_node *[]){one, other}, 2);
}

/* Addressing modes make a constant offset free. */
static struct uc_node *displaced(struct uc_graph *graph, struct uc_node *address, uint64_t by) {
  struct uc_node *base = address->base;
  uint64_t offset = address->offset + by;
  if (!offset)
    return base;
  struct uc_node *node = *uc_slot(graph->pool, &base->offset, offset);
  if (!node) {
    node = *uc_slot(graph->pool, &base->offset, offset) = uc_unknown(graph, 0, &base, 1);
    node->base = base;
    node->offset = (int64_t)offset;
  }
  return node;
}

static bool is_pointer(LLVMValueRef value) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

struct uc_node *uc_given(struct uc_graph *graph, LLVMValueRef value) {
  struct uc_node *node = *uc_slot(graph->pool, graph, (uintptr_t)value);
  if (node)
    return node;
  int64_t offset = 0;
  LLVMValueRef base = is_pointer(value) ? uc_split_address(graph->function, value, &offset) : value;
  if (base != value) {
    node = displaced(graph, uc_given(graph, base), offset);
  } else {
    node = uc_unknown(graph, 0, NULL, 0);
    node->constant = LLVMIsAConstant(value);
    node->object = is_pointer(value) ? uc_object(graph, uc_object_of(value)) : NULL;
  }
  return *uc_slot(graph->pool, graph, (uintptr_t)value) = node;
}

static bool is_small_integer(const struct uc_node *node) {
  return node->constant && LLVMIsAConstantInt(node->constant) &&
         LLVMGetIntTypeWidth(LLVMTypeOf(node->constant)) <= 64;
}

static struct uc_node *fold_address(struct uc_graph *graph, LLVMValueRef instruction,
                                    struct uc_node **operands, unsigned count) {
  LLVMValueRef indices[UC_STAND_INS];
  for (unsigned i = 1; i < count; i++) {
    if (!is_small_integer(operands[i]))
      return NULL;
    indices[i - 1] = operands[i]->constant;
  }
  return displaced(graph, operands[0], uc_element_offset(instruction, indices, count - 1));
}

/* Two addresses on one base compare as their offsets do. */
static struct uc_node *fold_address_test(struct uc_graph *graph, LLVMValueRef instruction,
                                         struct uc_node **operands) {
  const uint64_t bias = UINT64_C(1) << 62; /* Keeps negative offsets in order as unsigned. */
  LLVMTypeRef type = LLVMInt64TypeInContext(LLVMGetTypeContext(LLVMTypeOf(instruction)));
  LLVMValueRef offsets[] = {LLVMConstInt(type, bias + operands[0]->offset, false),
                            LLVMConstInt(type, bias + operands[1]->offset, false)};
  return uc_given(graph, uc_simplify(graph->function, instruction, offsets, 2));
}

/* LLVM sees each unknown operand as an argument of no function in particular. The instruction's own
 * operands would not do: they stand for a different value in each iteration. */
static struct uc_node *simplify(struct uc_graph *graph, LLVMValueRef instruction,
                                struct uc_node **operands, unsigned count) {
  LLVMValueRef values[UC_STAND_INS];
  bool has_news = false;
  for (unsigned i = 0; i < count; i++) {
    LLVMValueRef original = LLVMGetOperand(instruction, i);
    if (LLVMGetTypeKind(LLVMTypeOf(original)) == LLVMMetadataTypeKind)
      return NULL;
    unsigned first = 0;
    while (operands[first] != operands[i])
      first++;
    has_news |= first != i || (operands[i]->constant && operands[i]->constant != original);
    values[i] = operands[i]->constant ? operands[i]->constant
                                      : uc_stand_in(graph->function, LLVMTypeOf(original), first);
  }
  LLVMValueRef result = has_news ? uc_simplify(graph->function, instruction, values, count) : NULL;
  if (!result || LLVMIsAConstant(result))
    return result ? uc_given(graph, result) : NULL;
  for (unsigned i = 0; i < count; i++)
    if (result == values[i])
      return operands[i];
  return NULL;
}

struct uc_node *uc_fold(struct uc_graph *graph, LLVMValueRef instruction, struct uc_node **operands,
                        unsigned count) {
  /* An inexact call will be pinned, and so is made whatever its arguments. */
  if (count > UC_STAND_INS || uc_is_inexact_call(instruction))
    return NULL;
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMGetElementPtr:
    return is_pointer(instruction) ? fold_address(graph, instruction, operands, count) : NULL;
  case LLVMICmp:
    if (is_pointer(LLVMGetOperand(instruction, 0)) && operands[0]->base == operands[1]->base)
      return fold_address_test(graph, instruction, operands);
    break;
  default:
    break;
  }
  return simplify(graph, instruction, operands, count);
}

static bool divides_by_constant(LLVMValueRef instruction, struct uc_node **operands) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  return (opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem) &&
         operands[1]->constant;
}

static uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
  return hash ^ hash >> 29;
}

struct uc_node *uc_compute(struct uc_graph *graph, LLVMValueRef instruction, double size,
                           struct uc_node **operands, unsigned count) {
  if (LLVMIsAFreezeInst(instruction))
    return operands[0];
  struct uc_node *node = uc_fold(graph, instruction, operands, count);
  if (node)
    return node;
  /* Instructions that are more than their opcode, type and operands equal only themselves. */
  bool is_plain = LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction);
  uint64_t key = is_plain ? LLVMGetInstructionOpcode(instruction) : (uintptr_t)instruction;
  for (unsigned i = 0; i < count; i++)
    key = mix(mix(key, i), (uintptr_t)operands[i]);
  node = *uc_slot(graph->pool, LLVMTypeOf(instruction), key);
  if (node)
    return node;
  if (size > CONSTANT_DIVISION_SIZE && divides_by_constant(instruction, operands))
    size = CONSTANT_DIVISION_SIZE;
  node = uc_unknown(graph, size, operands, count);
  if (LLVMIsASelectInst(instruction))
    node->object = operands[1]->object;
  return *uc_slot(graph->pool, LLVMTypeOf(instruction), key) = node;
}

struct uc_tally uc_tally(struct uc_graph *graph) {
  struct uc_tally tally = {0};
  for (struct uc_node *node = graph->last; node; node = node->previous) {
    if (!node->is_live && !node->is_effect)
      continue;
    for (unsigned i = 0; i < node->operand_count; i++)
      node->operands[i]->is_live = true;
    if (!node->size || uc_is_promoted(node->accessed))
      continue;
    tally.size += node->size;
    tally.loads += node->is_load;
    tally.calls += node->is_call;
    tally.computes |= !node->is_effect;
  }
  return tally;
}
