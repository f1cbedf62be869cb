/* Keeps the newest taps of a recursive filter out of vectors, as in LPC synthesis. Once the taps
 * are unrolled, LLVM's straight-line vectorizer sums them in a vector, blind to latency: each
 * output then waits for the last one to pass through a vector and its reduction, and for loads that
 * span stores still in flight. */
#include "passes/analysis/shapes.h"
#include "passes/hints.h"
#include "passes/requests/request.h"
#include "passes/transform/rewriting.h"
#include "passes/transform/table.h"

#define HINT UC_HINT "feedback"

enum {
  /* Fewer make no vector. */
  FEWEST_TAPS = 4,
  /* Outputs of up to this age are still being stored. */
  NEWEST_TAPS = 4,
  LONGEST_FILTER = 32,
  /* Few targets multiply wider integers in vectors. */
  WIDEST_PRODUCT = 32,
};

static const struct uc_gain HOPED = {3, 0};

extern const struct uc_transformation uc_scalar_feedback;

struct filter {
  struct uc_function *function;
  struct uc_loop *loop;
  LLVMValueRef output; /* The address that it stores to. */
  int64_t stride;
};

static bool find_output(struct filter *filter) {
  UC_EACH_INSTRUCTION(each, filter->loop) {
    if (!LLVMIsAStoreInst(each.at))
      continue;
    if (filter->output)
      return false;
    filter->output = uc_address_of(each.at);
  }
  return filter->output &&
         uc_stride(filter->function, filter->loop, filter->output, &filter->stride) &&
         filter->stride;
}

/* The iterations since the value was an output, or 0. LLVM hands on the last output in a phi. */
static unsigned age_of(const struct filter *filter, LLVMValueRef value) {
  value = uc_without_casts(value);
  if (!uc_is_inside(filter->loop, value))
    return 0;
  if (LLVMIsAPHINode(value))
    return !uc_is_induction(filter->function, value);
  int64_t distance;
  if (!LLVMIsALoadInst(value) ||
      !uc_is_number(uc_distance(filter->function, uc_address_of(value), filter->output),
                    &distance) ||
      distance == INT64_MIN || distance % filter->stride)
    return 0;
  int64_t age = distance / filter->stride;
  return age > 0 && age <= LONGEST_FILTER ? age : 0;
}

/* The age of the output that a product takes in, or 0. */
static unsigned tap_of(const struct filter *filter, LLVMValueRef product) {
  if (LLVMGetInstructionOpcode(product) != LLVMMul ||
      LLVMGetTypeKind(LLVMTypeOf(product)) != LLVMIntegerTypeKind ||
      LLVMGetIntTypeWidth(LLVMTypeOf(product)) > WIDEST_PRODUCT)
    return 0;
  unsigned age = age_of(filter, LLVMGetOperand(product, 0));
  return age ? age : age_of(filter, LLVMGetOperand(product, 1));
}

static void propose(struct uc_search *search, struct uc_loop_facts *facts) {
  struct filter filter = {.function = facts->tree->function, .loop = facts->loop};
  if (!uc_is_plain_innermost(facts) || !uc_value(&facts->site.settings, UC_RECURRENCES, true) ||
      uc_has_vector_hints(facts->loop) || !find_output(&filter))
    return;
  unsigned taps = 0, newest = 0;
  UC_EACH_INSTRUCTION(each, facts->loop) {
    unsigned age = tap_of(&filter, each.at);
    taps += age > 0;
    newest += age == 1;
  }
  if (taps < FEWEST_TAPS || !newest)
    return;
  const struct uc_plan *plan =
      uc_extend(facts->tree->pool, NULL, &uc_scalar_feedback, facts->loop, NEWEST_TAPS);
  uc_propose(search, (struct uc_candidate){.plan = plan, .gain = HOPED, .is_likely = true});
}

static bool rewrite(struct uc_function *function, struct uc_loop *loop, unsigned oldest) {
  struct filter filter = {.function = function, .loop = loop};
  if (!find_output(&filter))
    return false;
  LLVMBuilderRef builder = uc_builder_at(uc_loop_block(loop, 0), uc_loop_block(loop, 0));
  UC_EACH_INSTRUCTION(each, loop) {
    unsigned age = tap_of(&filter, each.at);
    if (!age || age > oldest)
      continue;
    LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(each.at));
    LLVMValueRef fence = uc_build_fence(builder, each.at);
    LLVMReplaceAllUsesWith(each.at, fence);
    LLVMSetOperand(fence, 0, each.at);
  }
  LLVMDisposeBuilder(builder);
  return true;
}

static bool apply(struct uc_function *function) {
  uc_rewrite_each(function, HINT, rewrite);
  return false;
}

static void describe(FILE *out, unsigned oldest) {
  fprintf(out, "regrouped with its %u newest taps in scalar registers", oldest);
}

const struct uc_transformation uc_scalar_feedback = {.hint = HINT,
                                                     .outcome = "ScalarFeedback",
                                                     .propose = propose,
                                                     .apply = apply,
                                                     .describe = describe};
