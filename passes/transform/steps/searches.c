/* Tests the bound of a short search once for several steps. Each step still tests for what is
 * sought before the next one reads anything. The first runs ahead of all counting, so that a search
 * that ends at once loses nothing. */
#include "passes/analysis/shapes.h"
#include "passes/hints.h"
#include "passes/transform/steps/iteration.h"

enum {
  STEPS = 4,
  /* In a larger body, the test of the bound runs beside the other work. */
  LARGEST_BODY = 12,
  /* A counter, a comparison and a branch. */
  SIZE_OF_TEST = 3,
};

/* Many searches are short, so only one that takes much of its function's time is worth the code. */
static const double LEAST_WEIGHT = 0.4;

extern const struct uc_transformation uc_unbounded_steps;

struct bound {
  LLVMBasicBlockRef block; /* That tests it. */
  const struct uc_formula *backedges;
  /* Else the loop stays while the counter is below the limit, or no greater. */
  LLVMValueRef counter, limit;
  int64_t step;
  bool is_strict;
};

/* Scalar evolution gives up on a counter that might leap past its limit and wrap. */
static bool read_test(struct uc_function *function, struct uc_loop *loop, struct bound *bound) {
  LLVMValueRef end = LLVMGetBasicBlockTerminator(bound->block);
  LLVMValueRef test = LLVMIsAICmpInst(LLVMGetCondition(end));
  if (!test)
    return false;
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
  bool is_less = predicate == LLVMIntULT || predicate == LLVMIntSLT;
  if (!is_less && predicate != LLVMIntUGT && predicate != LLVMIntSGT)
    return false;
  bound->is_strict = uc_loop_contains(loop, LLVMGetSuccessor(end, 0));
  bound->counter = LLVMGetOperand(test, is_less != bound->is_strict);
  bound->limit = LLVMGetOperand(test, is_less == bound->is_strict);
  LLVMTypeRef type = LLVMTypeOf(bound->limit);
  return (LLVMGetTypeKind(type) == LLVMPointerTypeKind || LLVMGetIntTypeWidth(type) <= 64) &&
         !uc_is_inside(loop, bound->limit) &&
         uc_is_number(uc_step_of(function, loop, bound->counter), &bound->step) && bound->step > 0;
}

/* In a loop that branches only to leave, every iteration passes every test. */
static bool find_bound(struct uc_function *function, struct uc_loop *loop, struct bound *bound) {
  struct uc_body body = uc_survey(function, loop);
  if (body.carried || body.branches || !uc_latch_of(loop))
    return false;
  for (size_t i = 0; (bound->block = uc_loop_block(loop, i)); i++) {
    if (!uc_leaves(loop, LLVMGetBasicBlockTerminator(bound->block)))
      continue;
    bound->backedges = uc_backedges(function, loop, bound->block);
    if (uc_is_known_before(function, bound->backedges, loop))
      return true;
    bound->backedges = NULL;
    if (read_test(function, loop, bound))
      return true;
  }
  return false;
}

/* With a bound on the length, LLVM vectorizes the search of an array that it knows. */
static bool reads_through_pointer(struct uc_loop *loop) {
  UC_EACH_INSTRUCTION(each, loop) {
    LLVMValueRef object = LLVMIsALoadInst(each.at) ? uc_object_of(uc_address_of(each.at)) : NULL;
    if (object && !LLVMIsAGlobalValue(object) && !LLVMIsAAllocaInst(object))
      return true;
  }
  return false;
}

static void propose(struct uc_search *search, struct uc_loop_facts *facts) {
  struct uc_function *function = facts->tree->function;
  const struct uc_trips *trips = &facts->trips;
  if (!uc_is_plain_innermost(facts) || !trips->early_exits || trips->countable ||
      (trips->max && trips->max < STEPS * UC_SHORT_LOOP) ||
      (trips->exact && !reads_through_pointer(facts->loop)))
    return;
  unsigned size = uc_size_to_copy(facts, UC_EARLY_EXITS, STEPS + 1, LARGEST_BODY);
  struct bound bound = {0};
  if (size <= SIZE_OF_TEST || !find_bound(function, facts->loop, &bound) ||
      uc_weight_of(facts) < LEAST_WEIGHT)
    return;
  struct uc_gain gain = {(double)size * STEPS / ((size - SIZE_OF_TEST) * STEPS + SIZE_OF_TEST),
                         (int64_t)size * (STEPS + 1) * UC_BYTES_PER_INSTRUCTION};
  uc_propose_modelled(search, facts, &uc_unbounded_steps, STEPS, gain);
}

/* How many iterations are sure to pass the test after the first, which has. */
static LLVMValueRef count_left(const struct bound *bound, const struct uc_iteration *first) {
  LLVMBuilderRef builder = first->detour->builder;
  LLVMValueRef step = uc_int64(first->detour->function, bound->step);
  LLVMValueRef ends[] = {uc_copy_of(first, bound->counter), bound->limit};
  for (int i = 0; i < 2; i++)
    if (LLVMGetTypeKind(LLVMTypeOf(ends[i])) == LLVMPointerTypeKind)
      ends[i] = LLVMBuildPtrToInt(builder, ends[i], LLVMTypeOf(step), "");
  LLVMValueRef room = LLVMBuildIntCast2(builder, LLVMBuildSub(builder, ends[1], ends[0], ""),
                                        LLVMTypeOf(step), false, "");
  room = LLVMBuildSub(builder, room, uc_int64(first->detour->function, bound->is_strict), "");
  return LLVMBuildUDiv(builder, room, step, "");
}

/* `backedges` is NULL if the bound has no closed form. */
static void write_steps(struct uc_detour *detour, const struct bound *bound, LLVMValueRef backedges,
                        unsigned steps) {
  LLVMBuilderRef builder = detour->builder;
  struct uc_iteration *first = uc_iteration_after(detour, NULL);
  uc_write_iteration(first, NULL);
  LLVMValueRef left = backedges
                          ? LLVMBuildSub(builder, backedges, uc_int64(detour->function, 1), "")
                          : count_left(bound, first);
  LLVMValueRef covered = uc_build_multiple(builder, LLVMBuildFreeze(builder, left, ""), steps);
  struct uc_iteration *top = uc_iteration_after(detour, first), *next = top;
  uc_resume_at(top);
  LLVMBasicBlockRef enough = uc_add_block(detour);
  LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, covered, ""), detour->resume, enough);
  LLVMPositionBuilderAtEnd(builder, enough);

  LLVMValueRef index = uc_open_loop(top);
  for (unsigned i = 0; i < steps; i++) {
    uc_write_iteration(next, bound->block);
    next = uc_iteration_after(detour, next);
  }
  uc_loop_back(top, next);
  uc_close_counted_loop(detour, builder, index, steps, covered);
  uc_resume_at(next);
  LLVMBuildBr(builder, detour->resume);
}

static bool rewrite(struct uc_function *function, struct uc_loop *loop, unsigned steps) {
  struct bound bound = {0};
  if (!uc_can_write_iterations(loop) || !find_bound(function, loop, &bound))
    return false;
  LLVMValueRef backedges =
      bound.backedges ? uc_compute_before(function, bound.backedges, loop) : NULL;
  uc_set_flag(loop, UC_LLVM_UNROLL_DISABLE);
  struct uc_pool *pool = uc_pool_new();
  struct uc_detour detour;
  uc_begin_detour(&detour, function, loop, pool);
  write_steps(&detour, &bound, backedges, steps);
  uc_end_detour(&detour);
  uc_pool_free(pool);
  return true;
}

static bool apply(struct uc_function *function) {
  return uc_rewrite_each(function, uc_unbounded_steps.hint, rewrite);
}

static void describe(FILE *out, unsigned steps) {
  fprintf(out, "unrolled by %u, with one test of its bound", steps);
}

const struct uc_transformation uc_unbounded_steps = {.hint = UC_HINT "steps",
                                                     .outcome = "UnrolledSearch",
                                                     .is_late = true,
                                                     .propose = propose,
                                                     .apply = apply,
                                                     .describe = describe};
