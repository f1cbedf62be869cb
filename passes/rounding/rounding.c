/* Decides whether a function can be pinned. That is right only where clang leaves an operation to
 * run time, or splits it in a way that can be copied. Most functions plainly qualify; for the rest,
 * clang is watched at work on a copy. */
#include "passes/rounding/rounding.h"
#include "passes/analysis/body.h"
#include "passes/hints.h"
#include "passes/llvm/probe.h"
#include "passes/nests/stage.h"
#include "passes/rounding/constants.h"
#include "passes/rounding/observe.h"
#include "passes/rounding/operations.h"

/* On a loop: its function could not be pinned, and need not be probed again for the next loop. */
#define HINT_UNPINNABLE UC_HINT "unpinnable"

/* How clang may come to give an operation other bits than scalar code does at run time. */
struct risks {
  bool folding;
  bool ordered_sums;
  bool vector_results; /* They depend on the vector code itself, which pinning cannot stand for. */
};

/* A pragma that asks for vectors lets LLVM reorder the loop's sums. */
static bool is_in_reordered_sum(struct uc_function *function, LLVMValueRef operation) {
  struct uc_loop *loop = uc_loop_of(function, LLVMGetInstructionParent(operation));
  if (!loop || (!uc_hint(loop, UC_LLVM_VECTORIZE, 0) && uc_hint(loop, UC_LLVM_WIDTH, 0) < 2))
    return false;
  for (LLVMValueRef phi = LLVMGetFirstInstruction(uc_loop_block(loop, 0)); LLVMIsAPHINode(phi);
       phi = LLVMGetNextInstruction(phi))
    if (LLVMCanValueUseFastMathFlags(phi))
      return true;
  return false;
}

static struct risks risks_in(struct uc_function *function, bool at_link) {
  struct risks risks = {0};
  bool has_open = false;
  UC_EACH_IN_FUNCTION(each, function) {
    if (uc_is_open_operation(each)) {
      has_open = true;
      risks.ordered_sums |= uc_summing_loop(function, each) && uc_vectorizes_ordered_sums(function);
      risks.vector_results |= is_in_reordered_sum(function, each);
    }
    risks.vector_results |=
        uc_is_strict_call(each) && uc_has_vector_routine(function, LLVMGetCalledValue(each));
  }
  risks.folding = has_open && uc_may_fold_open_operation(function, at_link);
  return risks;
}

static bool is_any(struct risks risks) {
  return risks.folding || risks.ordered_sums || risks.vector_results;
}

bool uc_rounding_depends_on_loops(struct uc_function *function) {
  return is_any(risks_in(function, function->session->for_link));
}

/* No probe can show what the linker will inline. */
bool uc_can_keep_rounding(struct uc_function *function) {
  struct risks risks = risks_in(function, function->session->for_link);
  return !is_any(risks) || (!risks.vector_results && !function->session->for_link &&
                            uc_observe_clang(function, UC_LATE, risks.folding));
}

/* The policy */

bool uc_departs_from_clang(const struct uc_settings *settings) {
  static const enum uc_key keys[] = {
      UC_UNROLL,  UC_COUNT,     UC_THRESHOLD,  UC_PARTIAL_THRESHOLD, UC_FULL_MAX_COUNT,
      UC_PARTIAL, UC_MAX_COUNT, UC_MAX_COPIES, UC_MAX_UPPER_BOUND,   UC_MAX_REGISTERS,
      UC_RUNTIME, UC_PEEL,      UC_MAX_LOADS,  UC_VECTORIZE,         UC_INTERLEAVE};
  for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
    if (settings->at[keys[i]].layer > UC_FLAG)
      return true;
  return uc_has_nest_request(settings);
}

static void note_departure(struct uc_function *function, struct uc_loop *loop, void *found) {
  (void)function;
  const struct uc_site site = uc_site_of(loop);
  *(bool *)found |= uc_departs_from_clang(&site.settings);
}

static void mark_unpinnable(struct uc_function *function, struct uc_loop *loop, void *unused) {
  (void)function;
  (void)unused;
  if (uc_has_hints(loop))
    uc_set_flag(loop, HINT_UNPINNABLE);
}

/* The policy may have kept loops that clang unrolls early, so the probe starts before that point.
 * Returns whether it pinned. */
static bool pin_if_needed(struct uc_function *function) {
  struct risks risks = risks_in(function, false);
  if (!is_any(risks))
    return false;
  if (risks.vector_results || !uc_observe_clang(function, UC_EARLY, risks.folding)) {
    uc_each_loop(function, NULL, mark_unpinnable, NULL);
    return false;
  }
  uc_pin_rounding(function);
  return true;
}

void uc_pin_before_unrolling(struct uc_function *function, struct uc_loop *loop) {
  if (!function->session->in_trial && !uc_hint(loop, HINT_UNPINNABLE, 0))
    pin_if_needed(function);
}

void uc_pin_for_policy(struct uc_function *function) {
  bool departs = false;
  uc_each_loop(function, NULL, note_departure, &departs);
  if (departs && pin_if_needed(function))
    uc_run_passes(function, "invalidate<all>");
}
