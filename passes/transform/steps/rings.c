/* Splits a loop over a ring buffer where its indices wrap. One whole iteration finds where they
 * stand, and a plain counted loop follows up to the next wrap, which LLVM can vectorize. */
#include "passes/analysis/shapes.h"
#include "passes/hints.h"
#include "passes/transform/steps/iteration.h"

enum {
  MOST_WRAPS = 2,
  LARGEST_BODY = 60,
  FEWEST_TRIPS = 32,
  /* In a smaller ring, runs are too short for vectors, or to repay even a division. */
  SMALLEST_RING = 64,
  SMALLEST_DIVIDED_RING = 8,
  /* A larger constant mask is a conversion. */
  LARGEST_CONSTANT_RING = 1 << 24,
  /* With its remainders, a vector loop takes about this many copies of the body. */
  COPIES = 8,
};

static const double GAIN = 3;

extern const struct uc_transformation uc_ring_runs;

/* `result` is `counter` for as long as that is less than `bound + excess`. */
struct wrap {
  LLVMValueRef result, counter, bound;
  unsigned excess;
  LLVMValueRef phi; /* If the counter is the last result plus one. */
};

struct ring {
  struct uc_function *function;
  struct uc_loop *loop;
  struct wrap wraps[MOST_WRAPS];
  unsigned count;
  bool divides; /* By what is no constant. */
};

/* Examining */

static bool read_remainder(struct uc_loop *loop, struct wrap *wrap) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(wrap->result);
  if (opcode != LLVMAnd && opcode != LLVMURem && opcode != LLVMSRem)
    return false;
  bool is_swapped = opcode == LLVMAnd && uc_is_inside(loop, LLVMGetOperand(wrap->result, 1));
  wrap->counter = LLVMGetOperand(wrap->result, is_swapped);
  wrap->bound = LLVMGetOperand(wrap->result, !is_swapped);
  wrap->excess = opcode == LLVMAnd;
  return true;
}

/* `i + 1 == n ? 0 : i + 1`, and its like with other comparisons. */
static bool read_reset(struct wrap *wrap) {
  LLVMValueRef choice = wrap->result;
  LLVMValueRef test = LLVMIsASelectInst(choice) ? LLVMIsAICmpInst(LLVMGetOperand(choice, 0)) : NULL;
  if (!test)
    return false;
  bool resets_if_true = LLVMIsNull(LLVMGetOperand(choice, 1));
  wrap->counter = LLVMGetOperand(choice, 1 + resets_if_true);
  if (!LLVMIsNull(LLVMGetOperand(choice, 2 - resets_if_true)) ||
      uc_constant_of(wrap->counter, LLVMAdd) != 1)
    return false;
  LLVMValueRef tested = LLVMGetOperand(test, 0);
  wrap->bound = LLVMGetOperand(test, 1);
  wrap->excess = tested != wrap->counter;
  if (wrap->excess && tested != LLVMGetOperand(wrap->counter, 0))
    return false;
  switch (LLVMGetICmpPredicate(test)) {
  case LLVMIntUGT:
  case LLVMIntSGT:
    wrap->excess++;
    return resets_if_true;
  case LLVMIntEQ:
  case LLVMIntUGE:
  case LLVMIntSGE:
    return resets_if_true;
  case LLVMIntULT:
  case LLVMIntSLT:
    return !resets_if_true;
  default:
    return false;
  }
}

static bool is_subscript(LLVMValueRef value) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAGetElementPtrInst(user) || (LLVMIsACastInst(user) && is_subscript(user)))
      return true;
  }
  return false;
}

static bool read_wrap(const struct ring *ring, struct wrap *wrap) {
  LLVMTypeRef type = LLVMTypeOf(wrap->result);
  if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind ||
      (LLVMGetIntTypeWidth(type) != 32 && LLVMGetIntTypeWidth(type) != 64) ||
      !(read_remainder(ring->loop, wrap) || read_reset(wrap)) ||
      uc_is_inside(ring->loop, wrap->bound))
    return false;
  if (LLVMIsAConstantInt(wrap->bound)) {
    uint64_t size = LLVMConstIntGetZExtValue(wrap->bound) + wrap->excess;
    if (size < SMALLEST_RING || size > LARGEST_CONSTANT_RING)
      return false;
  }
  LLVMValueRef last = uc_constant_of(wrap->counter, LLVMAdd) == 1
                          ? LLVMIsAPHINode(LLVMGetOperand(wrap->counter, 0))
                          : NULL;
  if (last && uc_is_inside(ring->loop, last) && uc_next_of(ring->loop, last) == wrap->result) {
    wrap->phi = last;
    return is_subscript(last) || is_subscript(wrap->result);
  }
  int64_t step;
  return !LLVMIsASelectInst(wrap->result) && is_subscript(wrap->result) &&
         uc_is_number(uc_step_of(ring->function, ring->loop, wrap->counter), &step) && step == 1;
}

static bool examine(struct ring *ring) {
  if (uc_loop_block(ring->loop, 1))
    return false;
  UC_EACH_INSTRUCTION(each, ring->loop) {
    struct wrap wrap = {.result = each.at};
    if (!read_wrap(ring, &wrap))
      continue;
    if (ring->count == MOST_WRAPS)
      return false;
    ring->wraps[ring->count++] = wrap;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(each.at);
    ring->divides |= (opcode == LLVMURem || opcode == LLVMSRem) && !LLVMIsAConstant(wrap.bound);
  }
  return ring->count &&
         uc_is_known_before(ring->function,
                            uc_backedges(ring->function, ring->loop, uc_loop_block(ring->loop, 0)),
                            ring->loop);
}

static bool moves_evenly(const struct ring *ring, LLVMValueRef address) {
  int64_t step;
  if (!uc_is_inside(ring->loop, address) ||
      uc_is_number(uc_step_of(ring->function, ring->loop, address), &step))
    return true;
  if (!LLVMIsAGetElementPtrInst(address) || uc_is_inside(ring->loop, LLVMGetOperand(address, 0)))
    return false;
  LLVMValueRef index = uc_without_casts(LLVMGetOperand(address, LLVMGetNumOperands(address) - 1));
  for (unsigned i = 0; i < ring->count; i++)
    if (index == ring->wraps[i].result || index == ring->wraps[i].phi)
      return true;
  return false;
}

/* Besides the indices, the loop may carry a sum of integers. */
static bool would_vectorize(const struct ring *ring, const struct uc_loop_facts *facts) {
  if (!uc_value(&facts->site.settings, UC_VECTORIZE, true) || !uc_looks_vectorizable(facts))
    return false;
  UC_EACH_INSTRUCTION(each, ring->loop) {
    if (uc_address_of(each.at) && !moves_evenly(ring, uc_address_of(each.at)))
      return false;
    if (!LLVMIsAPHINode(each.at) || uc_is_induction(ring->function, each.at) ||
        each.at == ring->wraps[0].phi || each.at == ring->wraps[1].phi)
      continue;
    LLVMValueRef next = uc_next_of(ring->loop, each.at);
    LLVMUseRef use = LLVMGetFirstUse(each.at);
    if (!next || LLVMGetInstructionOpcode(next) != LLVMAdd || !use || LLVMGetUser(use) != next ||
        LLVMGetNextUse(use))
      return false;
  }
  return true;
}

static void propose(struct uc_search *search, struct uc_loop_facts *facts) {
  struct ring ring = {.function = facts->tree->function, .loop = facts->loop};
  if (!uc_is_plain_innermost(facts) || !facts->trips.countable ||
      (facts->trips.max && facts->trips.max < 2 * FEWEST_TRIPS) || !examine(&ring))
    return;
  unsigned size = uc_size_to_copy(facts, UC_PERIODS, 2, LARGEST_BODY);
  if (size && (ring.divides || would_vectorize(&ring, facts)))
    uc_propose_modelled(search, facts, &uc_ring_runs, ring.count,
                        (struct uc_gain){GAIN, (int64_t)size * COPIES * UC_BYTES_PER_INSTRUCTION});
}

/* Rewriting */

static LLVMValueRef largest_signed(LLVMTypeRef type) {
  return LLVMConstInt(type, LLVMGetIntTypeWidth(type) == 32 ? INT32_MAX : INT64_MAX, false);
}

/* Leaves to the source loop a ring that is small, or not what it seems. Returns its last index. */
static LLVMValueRef check_size(const struct ring *ring, struct uc_detour *detour,
                               const struct wrap *wrap) {
  LLVMBuilderRef builder = detour->builder;
  LLVMTypeRef type = LLVMTypeOf(wrap->bound);
  LLVMValueRef size = LLVMBuildAdd(builder, LLVMBuildFreeze(builder, wrap->bound, ""),
                                   LLVMConstInt(type, wrap->excess, false), "");
  LLVMValueRef last = LLVMBuildAdd(builder, size, LLVMConstAllOnes(type), "");
  uc_go_on_if_within(detour, size, ring->divides ? SMALLEST_DIVIDED_RING : SMALLEST_RING,
                     LLVMConstIntGetZExtValue(largest_signed(type)));
  if (LLVMGetInstructionOpcode(wrap->result) == LLVMAnd)
    uc_go_on_if(detour, LLVMBuildIsNull(builder, LLVMBuildAnd(builder, size, last, ""), ""));
  return last;
}

/* Shortens a run to the steps that `value` can take without passing `last`. */
static LLVMValueRef shorten(LLVMBuilderRef builder, LLVMValueRef run, LLVMValueRef value,
                            LLVMValueRef last) {
  LLVMValueRef room =
      LLVMBuildSub(builder, last, uc_build_choice(builder, LLVMIntULT, value, last), "");
  return uc_build_choice(builder, LLVMIntULT, run,
                         LLVMBuildIntCast2(builder, room, LLVMTypeOf(run), false, ""));
}

static struct uc_iteration *write_run(const struct ring *ring, struct uc_detour *detour,
                                      const struct uc_iteration *whole, LLVMValueRef run) {
  LLVMBuilderRef builder = detour->builder;
  struct uc_iteration *step = uc_iteration_after(detour, whole);
  LLVMBasicBlockRef from = LLVMGetInsertBlock(builder);
  LLVMValueRef index = uc_open_loop(step), places[MOST_WRAPS];
  for (unsigned i = 0; i < ring->count; i++)
    places[i] = ring->wraps[i].phi
                    ? uc_copy_of(step, ring->wraps[i].phi)
                    : uc_build_phi(builder, uc_copy_of(whole, ring->wraps[i].result), from);
  for (unsigned i = 0; i < ring->count; i++) {
    LLVMValueRef next =
        LLVMBuildNSWAdd(builder, places[i], LLVMConstInt(LLVMTypeOf(places[i]), 1, false), "");
    LLVMSetNUW(next, true);
    uc_substitute(step, ring->wraps[i].result, next);
  }
  uc_write_iteration(step, uc_loop_block(ring->loop, 0));
  for (unsigned i = 0; i < ring->count; i++)
    if (!ring->wraps[i].phi)
      uc_add_incoming(places[i], uc_copy_of(step, ring->wraps[i].result),
                      LLVMGetInsertBlock(builder));
  struct uc_iteration *next = uc_iteration_after(detour, step);
  uc_loop_back(step, next);
  uc_close_counted_loop(detour, builder, index, 1, run);
  uc_leave_to_llvm(detour);
  return next;
}

static void write_runs(const struct ring *ring, struct uc_detour *detour, LLVMValueRef backedges) {
  LLVMBuilderRef builder = detour->builder;
  LLVMValueRef lasts[MOST_WRAPS];
  uc_go_on_if_within(detour, backedges, FEWEST_TRIPS, UINT64_MAX);
  for (unsigned i = 0; i < ring->count; i++)
    lasts[i] = check_size(ring, detour, &ring->wraps[i]);

  struct uc_iteration *whole = uc_iteration_after(detour, NULL);
  LLVMValueRef before = uc_open_loop(whole);
  LLVMBasicBlockRef top = LLVMGetInsertBlock(builder);
  uc_note_loop(detour, top);
  uc_write_iteration(whole, NULL);
  /* The last iteration is always a whole one, which leaves the loop. */
  LLVMValueRef done = LLVMBuildAdd(builder, before, uc_int64(ring->function, 1), "");
  LLVMValueRef run = LLVMBuildSub(builder, backedges, done, "");
  for (unsigned i = 0; i < ring->count; i++) {
    const struct wrap *wrap = &ring->wraps[i];
    LLVMTypeRef type = LLVMTypeOf(wrap->result);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(wrap->result);
    run = shorten(builder, run, uc_copy_of(whole, wrap->result), lasts[i]);
    if (!wrap->phi && opcode != LLVMAnd)
      run = shorten(builder, run, uc_copy_of(whole, wrap->counter),
                    opcode == LLVMSRem ? largest_signed(type) : LLVMConstAllOnes(type));
  }
  run = LLVMBuildFreeze(builder, run, "");
  uc_loop_back(whole, uc_iteration_after(detour, whole));
  uc_add_incoming(before, done, LLVMGetInsertBlock(builder));
  LLVMBasicBlockRef start = uc_add_block(detour);
  LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, run, ""), top, start);
  LLVMPositionBuilderAtEnd(builder, start);

  uc_loop_back(whole, write_run(ring, detour, whole, run));
  uc_add_incoming(before, LLVMBuildAdd(builder, done, run, ""), LLVMGetInsertBlock(builder));
  LLVMBuildBr(builder, top);
}

static bool rewrite(struct uc_function *function, struct uc_loop *loop, unsigned wraps) {
  (void)wraps;
  struct ring ring = {.function = function, .loop = loop};
  if (!uc_can_write_iterations(loop) || !examine(&ring))
    return false;
  LLVMValueRef backedges =
      uc_compute_before(function, uc_backedges(function, loop, uc_loop_block(loop, 0)), loop);
  struct uc_pool *pool = uc_pool_new();
  struct uc_detour detour;
  uc_begin_detour(&detour, function, loop, pool);
  write_runs(&ring, &detour, backedges);
  uc_end_detour(&detour);
  uc_pool_free(pool);
  return true;
}

static bool apply(struct uc_function *function) {
  return uc_rewrite_each(function, uc_ring_runs.hint, rewrite);
}

static void describe(FILE *out, unsigned wraps) {
  fputs(wraps > 1 ? "split into runs where its indices wrap"
                  : "split into runs where its index wraps",
        out);
}

const struct uc_transformation uc_ring_runs = {.hint = UC_HINT "runs",
                                               .outcome = "SplitAtWrap",
                                               .propose = propose,
                                               .apply = apply,
                                               .describe = describe};
