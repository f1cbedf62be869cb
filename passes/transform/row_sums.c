/* Keeps a block's sums in vector lanes from row to row, as for a sum of differences or of squares.
 * LLVM unrolls a row of constant width, vectorizes that, and then adds up the lanes in every row.
 * Integers wrap, so they may as well be added up once, after the last. */
#include "passes/analysis/shapes.h"
#include "passes/hints.h"
#include "passes/requests/caps.h"
#include "passes/transform/rewriting.h"
#include "passes/transform/table.h"

enum {
  FEWEST_ROWS = 4,
  /* A larger row spends little of its time on adding up. */
  LARGEST_ELEMENT = 16,
  /* Additions between a row's part and the sum. */
  DEEPEST = 8,
};

static const struct uc_gain HOPED = {2, 0};

extern const struct uc_transformation uc_row_sums;

static void propose(struct uc_search *search, struct uc_loop_facts *facts) {
  struct uc_function *function = facts->tree->function;
  struct uc_loop *loop = facts->loop;
  if (!uc_is_plain_innermost(facts) || uc_loop_block(loop, 1) || function->session->for_link ||
      !uc_value(&facts->site.settings, UC_SHORT_ROWS, true) ||
      (facts->trips.max && facts->trips.max < FEWEST_ROWS) || !uc_loop_to_vectorize(NULL, facts))
    return;
  uint64_t width = uc_copies(function, loop);
  struct uc_body body = uc_survey(function, loop);
  if (width < UC_FEWEST_VECTOR_TRIPS || !body.carried || !uc_has_narrow_data(&body) ||
      body.size > LARGEST_ELEMENT * width)
    return;
  struct uc_pool *pool = facts->tree->pool;
  const struct uc_plan *plan = uc_extend(pool, NULL, &uc_row_sums, loop, 1);
  plan = uc_extend(pool, plan, &uc_vector_width, loop, 1);
  uc_propose(search, (struct uc_candidate){.plan = uc_extend(pool, plan, &uc_interleave, loop, 1),
                                           .gain = HOPED});
}

static bool is_addition(struct uc_loop *loop, LLVMValueRef value) {
  return uc_is_inside(loop, value) && LLVMGetInstructionOpcode(value) == LLVMAdd;
}

/* Whether the phi is a term of `sum`, by way of additions whose results nothing else needs. */
static bool has_term(struct uc_loop *loop, LLVMValueRef sum, LLVMValueRef phi, unsigned depth) {
  for (unsigned i = 0; depth && is_addition(loop, sum) && i < 2; i++) {
    LLVMValueRef term = LLVMGetOperand(sum, i);
    if (uc_has_one_use(term) && (term == phi || has_term(loop, term, phi, depth - 1)))
      return true;
  }
  return false;
}

/* Whether no value of the sum is needed but the last. */
static bool is_plain_sum(struct uc_loop *loop, LLVMValueRef phi, LLVMValueRef next) {
  if (!next || !has_term(loop, next, phi, DEEPEST))
    return false;
  for (LLVMUseRef use = LLVMGetFirstUse(next); use; use = LLVMGetNextUse(use))
    if (LLVMGetUser(use) != phi && uc_is_inside(loop, LLVMGetUser(use)))
      return false;
  return true;
}

struct sum {
  struct uc_loop *loop;
  LLVMBasicBlockRef block, exit;
  LLVMBuilderRef builder;
  LLVMValueRef next;
};

static LLVMValueRef operand_of(LLVMValueRef value, LLVMOpcode opcode, unsigned index) {
  return value && LLVMGetInstructionOpcode(value) == opcode ? LLVMGetOperand(value, index) : NULL;
}

/* The vectorizer computes |a - b| in the fewest bits. Across iterations, the code generator finds
 * its instruction for sums of differences only in the bits of the sum. */
static LLVMValueRef with_wide_difference(LLVMBuilderRef builder, LLVMValueRef row) {
  LLVMValueRef magnitude = operand_of(row, LLVMZExt, 0);
  if (!magnitude || !uc_calls(magnitude, "llvm.abs"))
    return row;
  LLVMValueRef a = operand_of(operand_of(LLVMGetOperand(magnitude, 0), LLVMSub, 0), LLVMZExt, 0);
  LLVMValueRef b = operand_of(operand_of(LLVMGetOperand(magnitude, 0), LLVMSub, 1), LLVMZExt, 0);
  if (!a || !b)
    return row;
  a = LLVMBuildZExt(builder, a, LLVMTypeOf(row), "");
  b = LLVMBuildZExt(builder, b, LLVMTypeOf(row), "");
  LLVMValueRef arguments[] = {LLVMBuildNSWSub(builder, a, b, ""), LLVMGetOperand(magnitude, 1)};
  return uc_build_intrinsic(builder, LLVMGetIntrinsicID(LLVMGetCalledValue(magnitude)), arguments,
                            2);
}

/* Gives a row's vector a sum of its own, and adds its lanes to each use of the result. */
static void defer(const struct sum *sum, LLVMValueRef reduction) {
  LLVMBuilderRef builder = sum->builder;
  LLVMValueRef row = LLVMGetOperand(reduction, 0);
  LLVMPositionBuilder(builder, sum->block, LLVMGetFirstInstruction(sum->block));
  LLVMValueRef lanes =
      uc_build_phi(builder, LLVMConstNull(LLVMTypeOf(row)), uc_preheader_of(sum->loop));
  LLVMPositionBuilderBefore(builder, reduction);
  LLVMValueRef next = LLVMBuildAdd(builder, lanes, with_wide_difference(builder, row), "");
  uc_add_incoming(lanes, next, sum->block);

  LLVMValueRef after = LLVMGetFirstInstruction(sum->exit);
  LLVMPositionBuilder(builder, sum->exit, after);
  LLVMValueRef last = uc_build_phi(builder, next, sum->block);
  while (LLVMIsAPHINode(after))
    after = LLVMGetNextInstruction(after);
  LLVMPositionBuilderBefore(builder, after);
  LLVMValueRef total =
      uc_build_intrinsic(builder, LLVMGetIntrinsicID(LLVMGetCalledValue(reduction)), &last, 1);
  UC_EACH_PHI(result, sum->exit) {
    if (LLVMGetIncomingValue(result, 0) != sum->next)
      continue;
    LLVMValueRef whole = LLVMBuildAdd(builder, total, total, "");
    LLVMReplaceAllUsesWith(result, whole);
    LLVMSetOperand(whole, 0, result);
  }
  LLVMReplaceAllUsesWith(reduction, LLVMConstNull(LLVMTypeOf(reduction)));
  LLVMInstructionEraseFromParent(reduction);
}

/* What is left of the sum may overflow where the whole did not. */
static void defer_terms(const struct sum *sum, LLVMValueRef addition, unsigned depth) {
  for (unsigned i = 0; i < 2; i++) {
    LLVMValueRef term = LLVMGetOperand(addition, i);
    if (!uc_is_inside(sum->loop, term) || !uc_has_one_use(term))
      continue;
    if (uc_calls(term, "llvm.vector.reduce.add"))
      defer(sum, term);
    else if (depth && is_addition(sum->loop, term))
      defer_terms(sum, term, depth - 1);
  }
  LLVMSetNSW(addition, false);
  LLVMSetNUW(addition, false);
}

static void finish(struct uc_function *function, struct uc_loop *loop) {
  struct sum sum = {.loop = loop, .block = uc_loop_block(loop, 0)};
  LLVMValueRef end = LLVMGetBasicBlockTerminator(sum.block);
  if (uc_loop_block(loop, 1) || !uc_preheader_of(loop) || !LLVMIsABranchInst(end) ||
      !uc_leaves(loop, end))
    return;
  sum.exit = LLVMGetSuccessor(end, LLVMGetSuccessor(end, 0) == sum.block);
  if (uc_only_predecessor(sum.exit) != sum.block)
    return;
  sum.builder = uc_builder_at(sum.block, sum.block);
  UC_EACH_PHI(phi, sum.block) {
    sum.next = uc_next_of(loop, phi);
    if (!uc_is_induction(function, phi) && is_plain_sum(loop, phi, sum.next))
      defer_terms(&sum, sum.next, DEEPEST);
  }
  LLVMDisposeBuilder(sum.builder);
}

static void describe(FILE *out, unsigned value) {
  (void)value;
  fputs("vectorized with its sums kept in lanes from row to row", out);
}

const struct uc_transformation uc_row_sums = {.hint = UC_HINT "row_sums",
                                              .outcome = "VectorizedRows",
                                              .propose = propose,
                                              .finish = finish,
                                              .describe = describe};
