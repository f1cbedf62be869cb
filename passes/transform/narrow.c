/* LLVM narrows an expression only if its result is truncated or it is a few operations deep, and
 * the sum of an unrolled filter is neither. Truncating such a sum and extending it again changes no
 * value, and gives LLVM its cue. */
#include "passes/analysis/body.h"
#include "passes/analysis/shapes.h"
#include "passes/hints.h"
#include "passes/transform/table.h"

enum { NARROW_BITS = 16 };

/* Whether the low bits of the result depend on the low bits of the operands alone. */
static bool is_modular(LLVMValueRef value) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
  return opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl;
}

static bool fits(struct uc_function *function, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return is_modular(value) && LLVMGetTypeKind(type) == LLVMIntegerTypeKind &&
         LLVMGetIntTypeWidth(type) == 2 * NARROW_BITS && !uc_is_induction(function, value) &&
         uc_signed_bits(function, value) <= NARROW_BITS;
}

/* Whether the value is a sum that fits, and is needed in full by something that does not. */
static bool is_root(struct uc_function *function, LLVMValueRef value) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
  if ((opcode != LLVMAdd && opcode != LLVMSub) || !fits(function, value))
    return false;
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
    if (!is_modular(LLVMGetUser(use)) && !LLVMIsATruncInst(LLVMGetUser(use)))
      return true;
  return false;
}

struct root {
  LLVMValueRef sum;
  struct root *next;
};

static bool narrow(struct uc_function *function, struct uc_loop *loop) {
  struct uc_pool *pool = uc_pool_new();
  struct root *roots = NULL;
  UC_EACH_INSTRUCTION(each, loop) {
    if (is_root(function, each.at)) {
      struct root *root = UC_NEW(pool, struct root, 1);
      *root = (struct root){each.at, roots};
      roots = root;
    }
  }
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function->ir));
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  for (const struct root *root = roots; root; root = root->next) {
    LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(root->sum));
    LLVMValueRef narrow =
        LLVMBuildTrunc(builder, root->sum, LLVMIntTypeInContext(context, NARROW_BITS), "");
    LLVMReplaceAllUsesWith(root->sum, LLVMBuildSExt(builder, narrow, LLVMTypeOf(root->sum), ""));
    LLVMSetOperand(narrow, 0, root->sum);
  }
  LLVMDisposeBuilder(builder);
  bool found = roots;
  uc_pool_free(pool);
  return found;
}

static void narrow_if_marked(struct uc_function *function, struct uc_loop *loop, void *any) {
  if (uc_hint(loop, UC_HINT_NARROW, 0))
    *(bool *)any |= narrow(function, loop);
}

static bool apply(struct uc_function *function) {
  bool any = false;
  uc_each_loop(function, NULL, narrow_if_marked, &any);
  return any;
}

static void refine(struct uc_search *search, struct uc_loop_facts *nest,
                   struct uc_candidate *candidate) {
  struct uc_loop_facts *facts = uc_loop_to_vectorize(candidate->plan, nest);
  if (!facts || !uc_holds_copies(facts) || !candidate->code->vectorized_loops)
    return;
  struct uc_body body = uc_survey(nest->tree->function, facts->loop);
  if (uc_has_narrow_data(&body) && body.narrowest <= NARROW_BITS / 2)
    uc_improve(search, candidate,
               uc_extend(nest->tree->pool, candidate->plan, &uc_narrow_sums, facts->loop, 1), true);
}

static void describe(FILE *out, unsigned value) {
  (void)value;
  fprintf(out, "%d-bit sums", NARROW_BITS);
}

const struct uc_transformation uc_narrow_sums = {.hint = UC_HINT_NARROW,
                                                 .is_late = true,
                                                 .refine = refine,
                                                 .apply = apply,
                                                 .describe = describe};
