/* Unrolls a loop that divides a number down to nothing, where the number's range allows only a few
 * digits. Each copy then divides the first value, and waits for no other. The bound is a guess that
 * nothing rests on: the source loop follows the copies, for LLVM to prove it dead. */
#include "passes/analysis/shapes.h"
#include "passes/hints.h"
#include "passes/transform/steps/iteration.h"

enum { MOST_DIGITS = 5, LARGEST_BODY = 20 };

static const double GAIN = 1.2;

extern const struct uc_transformation uc_few_digits;

/* Whether some exit is taken at the latest when the value is 0. */
static bool ends_loop(struct uc_loop *loop, LLVMValueRef value) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef test = LLVMIsAICmpInst(LLVMGetUser(use));
    if (!test || !uc_is_inside(loop, test) || !LLVMIsAConstantInt(LLVMGetOperand(test, 1)))
      continue;
    LLVMValueRef end = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(test));
    if (LLVMIsABranchInst(end) && LLVMIsConditional(end) && LLVMGetCondition(end) == test &&
        uc_leaves(loop, end))
      return true;
  }
  return false;
}

/* 0 if the phi is no such number. */
static unsigned digits_of(struct uc_function *function, struct uc_loop *loop, LLVMValueRef phi) {
  LLVMValueRef start = uc_start_of(loop, phi), next = uc_next_of(loop, phi);
  int64_t base = next ? uc_constant_of(next, LLVMUDiv) : 0;
  if (!start || base < 2 || LLVMGetOperand(next, 0) != phi ||
      !(ends_loop(loop, phi) || ends_loop(loop, next)))
    return 0;
  unsigned bits = uc_unsigned_bits(function, start), digits = 0;
  for (uint64_t most = bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX; most; most /= base)
    digits++;
  return digits;
}

static void propose(struct uc_search *search, struct uc_loop_facts *facts) {
  if (!uc_is_plain_innermost(facts) || facts->trips.countable ||
      uc_is_set(&facts->site.settings, UC_MAX_UPPER_BOUND))
    return;
  UC_EACH_PHI(phi, uc_loop_block(facts->loop, 0)) {
    unsigned digits = digits_of(facts->tree->function, facts->loop, phi);
    unsigned size = digits > 1 && digits <= MOST_DIGITS
                        ? uc_size_to_copy(facts, UC_EARLY_EXITS, digits, LARGEST_BODY)
                        : 0;
    if (size)
      uc_propose(
          search,
          (struct uc_candidate){
              .plan = uc_extend(facts->tree->pool, NULL, &uc_few_digits, facts->loop, digits),
              .gain = {GAIN, (int64_t)size * (digits - 1) * UC_BYTES_PER_INSTRUCTION},
              .evidence = UC_MODELLED});
  }
}

static bool rewrite(struct uc_function *function, struct uc_loop *loop, unsigned digits) {
  if (!uc_can_write_iterations(loop))
    return false;
  struct uc_pool *pool = uc_pool_new();
  struct uc_detour detour;
  uc_begin_detour(&detour, function, loop, pool);
  struct uc_iteration *next = uc_iteration_after(&detour, NULL);
  while (digits--) {
    uc_write_iteration(next, NULL);
    next = uc_iteration_after(&detour, next);
  }
  uc_resume_at(next);
  LLVMBuildBr(detour.builder, detour.resume);
  uc_end_detour(&detour);
  uc_pool_free(pool);
  return true;
}

static bool apply(struct uc_function *function) {
  return uc_rewrite_each(function, uc_few_digits.hint, rewrite);
}

static void describe(FILE *out, unsigned digits) {
  fprintf(out, "unrolled for the %u digits that its number can have", digits);
}

const struct uc_transformation uc_few_digits = {.hint = UC_HINT "digits",
                                                .outcome = "UnrolledDigits",
                                                .propose = propose,
                                                .apply = apply,
                                                .describe = describe};
