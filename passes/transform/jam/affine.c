/* Reads integers and addresses as affine in the loops' counters. Where that rests on a narrow
 * subscript not wrapping, and the source does not promise so, it is checked at run time. */
#include "passes/llvm/lanes.h"
#include "passes/transform/jam/nest.h"
#include <llvm-c/Target.h>

/* With steps below this and trip counts below 2^32, no extreme overflows. */
enum { STEP_LIMIT = 1 << 24 };

/* A phi that stands for itself while its step is being found. */
struct uc_assumption {
  LLVMValueRef phi;
  struct uc_assumption *next;
};

struct uc_bounded {
  const struct uc_affine *form;
  int64_t min;
  uint64_t span;
  struct uc_bounded *next;
};

static bool is_pointer(LLVMValueRef value) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

static unsigned bits_of(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 64;
}

static bool is_word(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return is_pointer(value) ? !LLVMGetPointerAddressSpace(type)
                           : LLVMGetTypeKind(type) == LLVMIntegerTypeKind && bits_of(type) <= 64;
}

static struct uc_affine *form_of(struct uc_jam_nest *nest, uc_term base) {
  struct uc_affine *form = UC_NEW(nest->pool, struct uc_affine, 1);
  *form = (struct uc_affine){.base = base, .is_exact = true};
  uc_term zero = uc_constant(&nest->algebra, 0);
  for (unsigned d = 0; d < UC_JAM_MOST_LOOPS; d++)
    form->step[d] = zero;
  return form;
}

static struct uc_affine *copy_of(struct uc_jam_nest *nest, const struct uc_affine *form) {
  struct uc_affine *copy = UC_NEW(nest->pool, struct uc_affine, 1);
  *copy = *form;
  return copy;
}

static const struct uc_affine *leaf(struct uc_jam_nest *nest, LLVMValueRef value) {
  const struct uc_jam_value *inside = uc_jam_value(nest, value);
  struct uc_interval range = {INT64_MIN, INT64_MAX};
  /* What LLVM knows of a load's value may not hold of it before the checks. */
  if (!is_pointer(value) && !(inside && inside->hoisting != UC_NOT_HOISTABLE))
    uc_signed_range(nest->function, value, &range.min, &range.max);
  else if (bits_of(LLVMTypeOf(value)) < 64)
    range.min = ~(range.max = INT64_MAX >> (64 - bits_of(LLVMTypeOf(value))));
  bool is_fixed = !inside || inside->hoisting != UC_NOT_HOISTABLE;
  struct uc_affine *form =
      form_of(nest, uc_leaf(&nest->algebra, value, is_fixed ? UC_INVARIANT : UC_FROM_BODY, range));
  form->root = is_pointer(value) ? value : NULL;
  return form;
}

static bool has_steps(const struct uc_affine *form) {
  for (unsigned d = 0; d < UC_JAM_MOST_LOOPS; d++)
    if (!uc_is_constant(form->step[d], 0))
      return true;
  return false;
}

bool uc_has_same_steps(const struct uc_jam_nest *nest, const struct uc_affine *one,
                       const struct uc_affine *other) {
  for (unsigned d = 0; d < nest->loop_count; d++)
    if (!uc_are_equal(one->step[d], other->step[d]))
      return false;
  return true;
}

static bool is_invariant(const struct uc_affine *form) {
  return form->base->variance == UC_INVARIANT && !has_steps(form);
}

struct uc_affine *uc_combine_affine(struct uc_jam_nest *nest, const struct uc_affine *one,
                                    const struct uc_affine *other, int64_t factor) {
  struct uc_affine *sum = copy_of(nest, one);
  sum->base = uc_add_scaled(&nest->algebra, one->base, other->base, factor);
  for (unsigned d = 0; d < nest->loop_count; d++)
    sum->step[d] = uc_add_scaled(&nest->algebra, one->step[d], other->step[d], factor);
  sum->is_exact &= other->is_exact;
  return sum;
}

static struct uc_affine *times(struct uc_jam_nest *nest, const struct uc_affine *form,
                               uc_term factor) {
  struct uc_affine *product = copy_of(nest, form);
  product->base = uc_multiply(&nest->algebra, form->base, factor);
  for (unsigned d = 0; d < nest->loop_count; d++)
    product->step[d] = uc_multiply(&nest->algebra, form->step[d], factor);
  return product;
}

const struct uc_affine *uc_extend_affine(struct uc_jam_nest *nest, const struct uc_affine *form,
                                         LLVMTypeRef type, bool is_signed) {
  unsigned bits = bits_of(type);
  if (is_signed && form->is_exact && bits < 64)
    return form;
  if (form->base->variance == UC_FROM_BODY)
    return NULL;
  /* Two 64-bit values must also be small enough to be subtracted. */
  uint64_t span = bits < 64 ? (UINT64_C(1) << bits) - 1 : (UINT64_C(1) << 62) - 1;
  struct uc_bounded *bounded = UC_NEW(nest->pool, struct uc_bounded, 1);
  *bounded = (struct uc_bounded){form, is_signed ? ~(int64_t)(span / 2) : 0, span, nest->bounded};
  nest->bounded = bounded;
  struct uc_affine *extended = copy_of(nest, form);
  extended->is_exact = true;
  return extended;
}

static const struct uc_affine *cast(struct uc_jam_nest *nest, const struct uc_jam_value *value) {
  LLVMValueRef operand = LLVMGetOperand(value->ir, 0);
  if (!is_word(operand))
    return NULL;
  const struct uc_affine *form = uc_affine_of(nest, operand, value->block->loop);
  if (LLVMIsATruncInst(value->ir)) {
    struct uc_affine *truncated = copy_of(nest, form);
    truncated->is_exact = false;
    return truncated;
  }
  return uc_extend_affine(nest, form, LLVMTypeOf(operand),
                          LLVMIsASExtInst(value->ir) || LLVMGetNNeg(value->ir));
}

static const struct uc_affine *arithmetic(struct uc_jam_nest *nest,
                                          const struct uc_jam_value *value) {
  LLVMValueRef at = value->ir;
  LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
  const struct uc_affine *left = uc_affine_of(nest, LLVMGetOperand(at, 0), value->block->loop);
  const struct uc_affine *right = uc_affine_of(nest, LLVMGetOperand(at, 1), value->block->loop);
  bool right_is_constant = !right->base->count && !has_steps(right);
  int64_t constant = right->base->constant;
  if (opcode == LLVMXor)
    return right_is_constant && constant == -1 ? uc_combine_affine(nest, right, left, -1) : NULL;
  if (opcode == LLVMOr)
    return LLVMGetIsDisjoint(at) ? uc_combine_affine(nest, left, right, 1) : NULL;
  /* A mask of low bits is how LLVM writes a truncation and an extension. */
  if (opcode == LLVMAnd)
    return right_is_constant && constant == UINT32_MAX
               ? uc_extend_affine(nest, left,
                                  LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(at))), false)
               : NULL;
  struct uc_affine *result = NULL;
  if (opcode == LLVMAdd || opcode == LLVMSub)
    result = uc_combine_affine(nest, left, right, opcode == LLVMAdd ? 1 : -1);
  else if (opcode == LLVMShl && right_is_constant && constant >= 0 && constant < 31)
    result = times(nest, left, uc_constant(&nest->algebra, INT64_C(1) << constant));
  else if (opcode == LLVMMul && (is_invariant(left) || is_invariant(right)))
    result = is_invariant(right) ? times(nest, left, right->base) : times(nest, right, left->base);
  if (result)
    result->is_exact = left->is_exact && right->is_exact && LLVMGetNSW(at);
  return result;
}

/* (x << 32) >> 32 with its sign is LLVM's other way to write a truncation and an extension. */
static const struct uc_affine *shifted_back(struct uc_jam_nest *nest,
                                            const struct uc_jam_value *value) {
  LLVMValueRef shifted = LLVMGetOperand(value->ir, 0), amount = LLVMGetOperand(value->ir, 1);
  if (!LLVMIsAConstantInt(amount) || bits_of(LLVMTypeOf(amount)) != 64 ||
      LLVMGetInstructionOpcode(shifted) != LLVMShl ||
      !LLVMIsAConstantInt(LLVMGetOperand(shifted, 1)) ||
      LLVMConstIntGetZExtValue(LLVMGetOperand(shifted, 1)) != 32 ||
      LLVMConstIntGetZExtValue(amount) > 32)
    return NULL;
  struct uc_affine *low =
      copy_of(nest, uc_affine_of(nest, LLVMGetOperand(shifted, 0), value->block->loop));
  low->is_exact = false;
  const struct uc_affine *extended = uc_extend_affine(
      nest, low, LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(amount))), true);
  int64_t scale = INT64_C(1) << (32 - LLVMConstIntGetZExtValue(amount));
  return extended ? times(nest, extended, uc_constant(&nest->algebra, scale)) : NULL;
}

static const struct uc_affine *element(struct uc_jam_nest *nest, const struct uc_jam_value *value) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(nest->function->ir));
  LLVMValueRef at = value->ir;
  LLVMTypeRef type = LLVMGetGEPSourceElementType(at);
  struct uc_affine *address =
      copy_of(nest, uc_affine_of(nest, LLVMGetOperand(at, 0), value->block->loop));
  for (int i = 1; i < LLVMGetNumOperands(at); i++) {
    LLVMValueRef index = LLVMGetOperand(at, i);
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      unsigned field = LLVMConstIntGetZExtValue(index);
      address->base = uc_offset(&nest->algebra, address->base,
                                (int64_t)LLVMOffsetOfElement(layout, type, field));
      type = LLVMStructGetTypeAtIndex(type, field);
      continue;
    }
    type = i > 1 ? LLVMGetElementType(type) : type;
    if (LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind || !is_word(index) ||
        (bits_of(LLVMTypeOf(index)) < 64 && !LLVMIsAConstantInt(index)))
      return NULL;
    address = uc_combine_affine(nest, address, uc_affine_of(nest, index, value->block->loop),
                                (int64_t)LLVMABISizeOfType(layout, type));
  }
  return address;
}

/* Evaluates the phi's next value with the phi itself as a leaf, and forgets all that it learned. */
static const struct uc_affine *advance_of(struct uc_jam_nest *nest, struct uc_jam_value *phi,
                                          LLVMValueRef next) {
  struct uc_assumption assumption = {phi->ir, nest->assumptions};
  const void *forms = nest->forms;
  struct uc_bounded *bounded = nest->bounded;
  nest->assumptions = &assumption;
  nest->forms = UC_NEW(nest->pool, char, 1);
  const struct uc_affine *after = uc_affine_of(nest, next, phi->block->loop);
  nest->assumptions = assumption.next;
  nest->forms = forms;
  struct uc_affine *advance = uc_combine_affine(nest, after, leaf(nest, phi->ir), -1);
  if (!is_invariant(advance) || after->root != leaf(nest, phi->ir)->root) {
    nest->bounded = bounded;
    return NULL;
  }
  return advance;
}

const struct uc_affine *uc_induction_of(struct uc_jam_nest *nest, struct uc_jam_value *phi) {
  for (const struct uc_assumption *each = nest->assumptions; each; each = each->next)
    if (each->phi == phi->ir)
      return NULL;
  LLVMValueRef first = uc_jam_incoming(nest, phi, false), next = uc_jam_incoming(nest, phi, true);
  if (!first || !next || !is_word(phi->ir))
    return NULL;
  /* A step does not depend on what is assumed of other phis, or it is none. */
  const void *known = *uc_slot(nest->pool, &nest->assumptions, (uintptr_t)phi);
  if (!known) {
    const struct uc_affine *found = advance_of(nest, phi, next);
    known = found ? (const void *)found : nest;
    *uc_slot(nest->pool, &nest->assumptions, (uintptr_t)phi) = (void *)known;
  }
  if (known == nest)
    return NULL;
  const struct uc_affine *advance = known;
  unsigned loop = phi->block->loop;
  struct uc_affine *form = copy_of(nest, uc_affine_of(nest, first, nest->loops[loop].parent));
  form->step[loop] = advance->base;
  form->is_exact &= advance->is_exact;
  return form;
}

static const struct uc_affine *analyse(struct uc_jam_nest *nest, struct uc_jam_value *value) {
  switch (LLVMGetInstructionOpcode(value->ir)) {
  case LLVMPHI:
    return uc_jam_is_header_phi(nest, value) ? uc_induction_of(nest, value) : NULL;
  case LLVMGetElementPtr:
    return element(nest, value);
  case LLVMTrunc:
  case LLVMZExt:
  case LLVMSExt:
    return value->hoisting == UC_NOT_HOISTABLE ? cast(nest, value) : NULL;
  case LLVMAShr:
    return value->hoisting == UC_NOT_HOISTABLE ? shifted_back(nest, value) : NULL;
  case LLVMAdd:
  case LLVMSub:
  case LLVMMul:
  case LLVMShl:
  case LLVMOr:
  case LLVMXor:
  case LLVMAnd:
    return value->hoisting == UC_NOT_HOISTABLE ? arithmetic(nest, value) : NULL;
  default:
    return NULL;
  }
}

/* After a loop, its counter has reached its trip count. */
static const struct uc_affine *seen_from(struct uc_jam_nest *nest, const struct uc_affine *form,
                                         unsigned from) {
  for (unsigned d = UC_JAM_MOST_LOOPS - 1; d > 0; d--) {
    if (uc_is_constant(form->step[d], 0) || uc_jam_contains(nest, d, from))
      continue;
    const struct uc_affine *backedges = uc_backedges_of(nest, d);
    if (!backedges || !is_invariant(backedges))
      return NULL;
    struct uc_affine *after =
        uc_combine_affine(nest, form, times(nest, backedges, form->step[d]), 1);
    after->step[d] = uc_constant(&nest->algebra, 0);
    after->is_exact = form->is_exact;
    form = after;
  }
  return form;
}

const struct uc_affine *uc_affine_of(struct uc_jam_nest *nest, LLVMValueRef value, unsigned from) {
  value = uc_jam_resolve(nest, value);
  if (LLVMIsAConstantInt(value))
    return form_of(nest, uc_constant(&nest->algebra, LLVMConstIntGetSExtValue(value)));
  struct uc_jam_value *inside = uc_jam_value(nest, value);
  if (!inside && is_pointer(value)) {
    int64_t offset;
    struct uc_affine *address =
        copy_of(nest, leaf(nest, uc_split_address(nest->function, value, &offset)));
    address->base = uc_offset(&nest->algebra, address->base, offset);
    return is_word(address->root) ? address : leaf(nest, value);
  }
  if (!inside)
    return leaf(nest, value);
  const struct uc_affine *form = *uc_slot(nest->pool, nest->forms, (uintptr_t)value);
  if (!form) {
    form = analyse(nest, inside);
    form = form ? form : leaf(nest, value);
    *uc_slot(nest->pool, nest->forms, (uintptr_t)value) = (void *)form;
  }
  form = seen_from(nest, form, from);
  return form ? form : leaf(nest, value);
}

struct uc_span uc_extremes(struct uc_jam_nest *nest, const struct uc_affine *form, bool one_lane) {
  struct uc_algebra *algebra = &nest->algebra;
  uc_term zero = uc_constant(algebra, 0);
  uc_term first = uc_add(algebra, form->base, uc_multiply(algebra, form->step[0], nest->start));
  struct uc_span span = {first, first};
  for (unsigned d = one_lane; d < nest->loop_count; d++) {
    uc_term step = form->step[d], last = d ? nest->loops[d].last : nest->last_lane;
    uc_term falling = uc_minimum(algebra, step, zero);
    span.low = uc_add(algebra, span.low, uc_multiply(algebra, falling, last));
    span.high =
        uc_add(algebra, span.high, uc_multiply(algebra, uc_subtract(algebra, step, falling), last));
  }
  return span;
}

/* An affine value lies between its extremes, so it is in range throughout if they are. */
bool uc_check_wrapping(struct uc_jam_nest *nest) {
  struct uc_algebra *algebra = &nest->algebra;
  for (const struct uc_bounded *each = nest->bounded; each; each = each->next) {
    struct uc_span span = uc_extremes(nest, each->form, false);
    bool can_pass = uc_require(nest, uc_offset(algebra, span.low, -each->min), each->span, 0) &&
                    uc_require(nest, uc_offset(algebra, span.high, -each->min), each->span, 0);
    for (unsigned d = 0; d < nest->loop_count; d++)
      can_pass &= uc_require(nest, uc_offset(algebra, each->form->step[d], STEP_LIMIT),
                             UINT64_C(2) * STEP_LIMIT, 0);
    if (!can_pass)
      return uc_jam_refuse(nest, UC_JAM_BOUND, NULL);
  }
  return true;
}
