/* Trip counts from the loops' exit tests, and checks that every lane passes the guards. */
#include "passes/transform/jam/nest.h"

bool uc_require(struct uc_jam_nest *nest, uc_term term, uint64_t limit, unsigned position) {
  struct uc_interval range = uc_range_of(term);
  if (range.min >= 0 && (uint64_t)range.max <= limit)
    return true;
  if (range.max < 0 || (range.min >= 0 && (uint64_t)range.min > limit))
    return false;
  struct uc_check **link = &nest->checks;
  for (; *link; link = &(*link)->next)
    if (uc_are_equal((*link)->term, term) && (*link)->limit <= limit &&
        (!position || ((*link)->position && (*link)->position <= position)))
      return true;
  *link = UC_NEW(nest->pool, struct uc_check, 1);
  **link = (struct uc_check){.term = term, .limit = limit, .position = position};
  return true;
}

/* A test, as a margin that is at least 0 where it holds; or, if `is_inequality`, not 0. */
struct margin {
  const struct uc_affine *form;
  bool is_inequality;
};

/* `toward` is the successor that the test leads to where it holds. */
static struct margin margin_of(struct uc_jam_nest *nest, const struct uc_jam_block *block,
                               LLVMBasicBlockRef toward) {
  LLVMValueRef end = LLVMGetBasicBlockTerminator(block->ir), test = LLVMGetCondition(end);
  LLVMTypeRef type = LLVMIsAICmpInst(test) ? LLVMTypeOf(LLVMGetOperand(test, 0)) : NULL;
  if (!type || (LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) > 64))
    return (struct margin){0};
  bool is_inverted = LLVMGetSuccessor(end, 0) != toward;
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
  bool is_inequality = predicate <= LLVMIntNE;
  if (is_inequality && (predicate == LLVMIntNE) == is_inverted)
    return (struct margin){0};
  const struct uc_affine *sides[2];
  for (unsigned i = 0; i < 2; i++) {
    sides[i] = uc_affine_of(nest, LLVMGetOperand(test, i), block->loop);
    bool is_full = LLVMGetTypeKind(type) != LLVMIntegerTypeKind || LLVMGetIntTypeWidth(type) == 64;
    if (!(is_inequality && is_full) &&
        !(sides[i] =
              uc_extend_affine(nest, sides[i], type, is_inequality || predicate >= LLVMIntSGT)))
      return (struct margin){0};
  }
  /* The predicates run >, >=, <, <=, first without sign and then with it. */
  unsigned relation = is_inequality ? 1 : (predicate - LLVMIntUGT) % 4;
  bool is_less = (relation >= 2) != (is_inverted && !is_inequality);
  bool is_strict = !is_inequality && (relation % 2 == 0) != is_inverted;
  struct uc_affine *form = uc_combine_affine(nest, sides[is_less], sides[!is_less], -1);
  form->base = uc_offset(&nest->algebra, form->base, -(int64_t)is_strict);
  return (struct margin){form->base->variance == UC_INVARIANT ? form : NULL, is_inequality};
}

/* `inexact` gets a remainder that must be 0 for the count to hold. */
static const struct uc_affine *count(struct uc_jam_nest *nest, unsigned loop, uc_term *inexact) {
  struct uc_algebra *algebra = &nest->algebra;
  const struct uc_jam_loop *facts = &nest->loops[loop];
  struct margin margin = margin_of(nest, uc_jam_block(nest, facts->latch), facts->header);
  if (!margin.form || margin.form->step[loop]->count)
    return NULL;
  int64_t step = margin.form->step[loop]->constant, sign = step < 0 ? 1 : -1;
  if (!step || step < -INT32_MAX || step > INT32_MAX || (step > 0 && !margin.is_inequality))
    return NULL;
  /* The distance left to go, which falls by `stride` in each iteration. */
  struct uc_affine *distance = uc_combine_affine(nest, margin.form, margin.form, sign - 1);
  int64_t stride = -sign * step;
  distance->step[loop] = uc_constant(algebra, 0);
  for (unsigned d = 0; d < nest->loop_count; d++) {
    uc_term change = distance->step[d];
    if (!uc_is_constant(change, 0) && (d || change->count || change->constant % stride))
      return NULL;
    distance->step[d] = uc_constant(algebra, change->constant / stride);
  }
  uc_term steps = uc_divide(algebra, distance->base, stride);
  if (margin.is_inequality)
    *inexact = uc_add_scaled(algebra, distance->base, steps, -stride);
  distance->base = uc_offset(algebra, steps, !margin.is_inequality);
  return distance;
}

const struct uc_affine *uc_backedges_of(struct uc_jam_nest *nest, unsigned loop) {
  uc_term inexact;
  return nest->loops[loop].backedges ? nest->loops[loop].backedges : count(nest, loop, &inexact);
}

static bool count_loop(struct uc_jam_nest *nest, unsigned d) {
  struct uc_jam_loop *loop = &nest->loops[d];
  uc_term inexact = uc_constant(&nest->algebra, 0);
  const struct uc_affine *backedges = count(nest, d, &inexact);
  if (!backedges)
    return false;
  loop->backedges = backedges;
  loop->last = backedges->base;
  if (!uc_is_constant(backedges->step[0], 0)) {
    if (nest->loop_count > 2)
      return false;
    /* Each lane is left one iteration at least, so that the tail needs no guard. */
    nest->is_ragged = true;
    uc_term common = uc_maximum(&nest->algebra, uc_extremes(nest, backedges, false).low,
                                uc_constant(&nest->algebra, 0));
    loop->last = uc_offset(&nest->algebra, common, -1);
    return uc_require(nest, inexact, 0, 0) && uc_require(nest, common, UINT32_MAX, 0);
  }
  return uc_require(nest, inexact, 0, 0) && uc_require(nest, loop->last, UINT32_MAX, 0);
}

/* Whether every lane can be expected to give the condition this value: it is invariant, or it only
 * rules out a special number, such as a factor of 0. */
static bool is_expected(const struct uc_jam_nest *nest, LLVMValueRef condition, bool value) {
  const struct uc_jam_value *test = uc_jam_value(nest, condition);
  if (!test || test->hoisting != UC_NOT_HOISTABLE)
    return true;
  if (LLVMIsAFCmpInst(condition))
    return LLVMGetFCmpPredicate(condition) == (value ? LLVMRealUNE : LLVMRealOEQ);
  bool is_joined =
      LLVMGetInstructionOpcode(condition) == (value ? LLVMAnd : LLVMOr) ||
      (LLVMIsASelectInst(condition) && LLVMIsAConstant(LLVMGetOperand(condition, value ? 2 : 1)));
  for (int i = 0; is_joined && i < LLVMGetNumOperands(condition); i++)
    is_joined = is_expected(nest, LLVMGetOperand(condition, i), value);
  return is_joined;
}

/* An invariant guard is tested once, before the loop, and one that rests on data by the lockstep
 * code. */
static bool check_guard(struct uc_jam_nest *nest, const struct uc_jam_block *block) {
  struct uc_algebra *algebra = &nest->algebra;
  LLVMValueRef end = LLVMGetBasicBlockTerminator(block->ir);
  struct uc_jam_value *branch = uc_jam_value(nest, end);
  const struct uc_jam_value *test = uc_jam_value(nest, LLVMGetCondition(end));
  if (!test || (test->hoisting == UC_HOISTABLE && branch->is_known_at_first))
    return true;
  struct margin margin = margin_of(nest, block, block->only);
  if (!margin.form) {
    branch->is_guard = true;
    return !block->loop && is_expected(nest, test->ir, LLVMGetSuccessor(end, 0) == block->only);
  }
  uc_term first = margin.form->base;
  nest->skips_first |= !block->loop && !first->count &&
                       (margin.is_inequality ? !first->constant : first->constant < 0);
  struct uc_span span = uc_extremes(nest, margin.form, false);
  uc_term least =
      margin.is_inequality
          ? uc_offset(algebra, uc_maximum(algebra, span.low, uc_scale(algebra, span.high, -1)), -1)
          : span.low;
  return uc_require(nest, least, INT64_MAX, 0);
}

bool uc_count_trips(struct uc_jam_nest *nest) {
  for (unsigned d = 0; d < nest->loop_count; d++)
    nest->loops[d].last = uc_constant(&nest->algebra, 0);
  for (unsigned d = 0; d < nest->loop_count; d++)
    if (!count_loop(nest, d))
      return uc_jam_refuse(nest, UC_JAM_BOUND, LLVMGetBasicBlockTerminator(nest->loops[d].latch));
  for (struct uc_jam_block *block = nest->blocks; block < nest->blocks + nest->block_count; block++)
    if (block->only && !check_guard(nest, block))
      return uc_jam_refuse(nest, UC_JAM_BRANCH, LLVMGetBasicBlockTerminator(block->ir));
  return true;
}
