/* Before the vectorizer, puts the policy into the metadata that it reads. Afterwards, tells its
 * main loop from the remainders by the counter, which only there starts from the beginning. */
#include "passes/unroll/vectorized.h"
#include "passes/analysis/body.h"
#include "passes/hints.h"
#include "passes/remarks/verdicts.h"
#include "passes/requests/caps.h"
#include "passes/stages.h"

/* The highest count that the vectorizer chooses for the targets that uclang supports. */
enum { MOST_INTERLEAVED = 4 };

void uc_restore_hints(struct uc_loop *loop, const struct uc_settings *settings) {
  const struct uc_setting *unroll = &settings->at[UC_UNROLL];
  if ((unroll->layer > UC_FLAG && unroll->value == UC_UNROLL_OFF) ||
      uc_value(settings, UC_COUNT, 0) == 1)
    uc_set_flag(loop, UC_LLVM_UNROLL_DISABLE);
  if (!uc_value(settings, UC_VECTORIZE, true))
    uc_set_hint(loop, UC_LLVM_WIDTH, 1);
  if (uc_is_set(settings, UC_INTERLEAVE))
    uc_set_hint(loop, UC_LLVM_INTERLEAVE, uc_value(settings, UC_INTERLEAVE, 0));
}

/* The verdict for the case that no loop is left at the late point. */
static void expect_no_loop(struct uc_function *function, struct uc_loop *loop,
                           const struct uc_site *site) {
  struct uc_trips trips = uc_trips_of(function, loop);
  struct uc_vectorizing vector = uc_vectorizing_of(loop);
  struct uc_decision decision = {.action = UC_REMOVED};
  if (trips.max > 1 && trips.max <= UINT16_MAX &&
      (function->session->vectorizes || uc_hint(loop, UC_LLVM_VECTORIZE, 0))) {
    decision = (struct uc_decision){
        .action = UC_VECTORIZED, .trips = trips.max, .is_bound = !trips.exact, .is_straight = true};
    uc_describe_vectorizing(&vector, &decision);
  }
  /* A loop without a stamp may yet turn up under another line. */
  if (site->id || decision.action != UC_REMOVED)
    uc_record_default(function, site, &decision);
}

/* A hint sets the interleave count and cannot bound it, so a cap that it might pass forbids it. */
static bool has_room_to_interleave(struct uc_function *function, struct uc_loop *loop,
                                   const struct uc_settings *settings) {
  struct uc_settings caps = {0};
  caps.at[UC_MAX_LOADS] = settings->at[UC_MAX_LOADS];
  caps.at[UC_MAX_REGISTERS] = settings->at[UC_MAX_REGISTERS];
  return uc_cap_alone(function, loop, &caps, 0, UC_SHAPE_PARTIAL, MOST_INTERLEAVED,
                      &(struct uc_decision){0}) == MOST_INTERLEAVED;
}

static void enter(struct uc_function *function, struct uc_loop *loop, void *unused) {
  (void)unused;
  if (uc_child_loop(function, loop, 0) || uc_hint(loop, UC_HINT_SETTLED, 0))
    return;
  struct uc_site site = uc_site_of(loop);
  if (!uc_has_hints(loop))
    uc_restore_hints(loop, &site.settings);
  struct uc_request request = uc_request_of(function, loop, &site);
  /* A count is the total factor, and it is the unroller that applies it. */
  bool is_counted = request.wish == UC_WISH_COUNT && !request.is_hint;
  if (!uc_hint(loop, UC_LLVM_INTERLEAVE, 0) &&
      (is_counted || !has_room_to_interleave(function, loop, &site.settings)))
    uc_set_hint(loop, UC_LLVM_INTERLEAVE, 1);
  if (uc_is_set(&site.settings, UC_FULL_MAX_COUNT)) {
    unsigned trips = uc_trips_of(function, loop).exact;
    if (trips > uc_value(&site.settings, UC_FULL_MAX_COUNT, 0))
      uc_set_hint(loop, UC_HINT_SOURCE_TRIPS, trips);
  }
  if (uc_hint(loop, UC_LLVM_VECTORIZED, 0))
    uc_set_flag(loop, UC_HINT_AS_WRITTEN);
  if (function->session->explaining)
    expect_no_loop(function, loop, &site);
}

void uc_before_vectorizer(struct uc_function *function) {
  uc_each_loop(function, NULL, enter, NULL);
}

static bool holds_vectors(struct uc_loop *loop) {
  UC_EACH_INSTRUCTION(each, loop) {
    LLVMValueRef value = LLVMIsAStoreInst(each.at) ? LLVMGetOperand(each.at, 0) : each.at;
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
    if (kind == LLVMVectorTypeKind || kind == LLVMScalableVectorTypeKind)
      return true;
  }
  return false;
}

static bool counts_to_constant(struct uc_loop *loop, LLVMValueRef phi) {
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    if (!uc_loop_contains(loop, LLVMGetIncomingBlock(phi, i)))
      continue;
    LLVMValueRef end = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i));
    LLVMValueRef test = LLVMIsAICmpInst(LLVMGetOperand(end, 0));
    return test && LLVMIsAConstantInt(LLVMGetOperand(test, 1));
  }
  return false;
}

/* If the phi is an integer that counts in equal steps from the start, the step; else NULL. A
 * remainder starts at a constant only if it ends at one, and then not at 0. */
static LLVMValueRef step_from_start(struct uc_loop *loop, LLVMValueRef phi) {
  LLVMValueRef next = NULL;
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMValueRef value = LLVMGetIncomingValue(phi, i);
    if (uc_loop_contains(loop, LLVMGetIncomingBlock(phi, i)))
      next = value;
    else if (!LLVMIsAConstantInt(value) || (!LLVMIsNull(value) && counts_to_constant(loop, phi)))
      return NULL;
  }
  if (!next || LLVMGetInstructionOpcode(next) != LLVMAdd ||
      LLVMGetTypeKind(LLVMTypeOf(phi)) != LLVMIntegerTypeKind)
    return NULL;
  int own = LLVMGetOperand(next, 1) == phi;
  LLVMValueRef step = LLVMGetOperand(next, !own);
  return LLVMGetOperand(next, own) == phi && !uc_is_inside(loop, step) ? step : NULL;
}

struct uc_vectorizing uc_vectorizing_of(struct uc_loop *loop) {
  struct uc_vectorizing vector = {.is_narrowed = uc_hint(loop, UC_HINT_NARROW, 0),
                                  .chosen_width = uc_hint(loop, UC_HINT_WIDTH, 0)};
  if (!uc_hint(loop, UC_LLVM_VECTORIZED, 0) || uc_hint(loop, UC_HINT_AS_WRITTEN, 0))
    return vector;
  LLVMValueRef phi = LLVMGetFirstInstruction(uc_loop_block(loop, 0)), step = NULL;
  while (LLVMIsAPHINode(phi) && !(step = step_from_start(loop, phi)))
    phi = LLVMGetNextInstruction(phi);
  if (!step) {
    vector.is_remainder = true;
  } else if (!LLVMIsAConstantInt(step)) {
    vector.step = holds_vectors(loop);
  } else if (LLVMConstIntGetSExtValue(step) > 1) {
    vector.step = LLVMConstIntGetSExtValue(step);
    vector.is_scalar = !holds_vectors(loop);
  } else {
    /* The source loop, whole. With a constant count it stands in for vector code that leaves no
     * remainder, in case pointers overlap; else that code has turned out to be dead. */
    vector.is_remainder = counts_to_constant(loop, phi);
  }
  return vector;
}

void uc_describe_vectorizing(const struct uc_vectorizing *vector, struct uc_decision *decision) {
  decision->chosen_width = vector->chosen_width;
  decision->is_narrowed = vector->is_narrowed;
  if (!vector->step)
    return;
  decision->is_straight = decision->action == UC_UNROLLED_COMPLETELY;
  decision->action = UC_VECTORIZED;
  decision->vector_step = vector->step;
  decision->is_scalar = vector->is_scalar;
  decision->trips *= vector->step;
}
