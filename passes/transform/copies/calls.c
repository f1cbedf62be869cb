/* A call that passes a short length, a constant table or a constant descriptor to a function with
 * loops is simulated with those values in a scratch clone. If that pays, it gets a copy, which all
 * calls with the same values share. A wrapper pays by the calls that it makes in turn. */
#include "passes/transform/copies/calls.h"
#include "passes/analysis/shapes.h"
#include "passes/growth/claims.h"
#include "passes/hints.h"
#include "passes/llvm/cloning.h"
#include "passes/llvm/frequencies.h"
#include "passes/planner/budget.h"
#include "passes/remarks/verdicts.h"
#include "passes/rounding/operations.h"
#include "passes/rounding/rounding.h"
#include "passes/stages.h"
#include "passes/transform/copies/descriptors.h"
#include "passes/transform/copies/gain.h"
#include "passes/transform/copies/parameters.h"
#include "passes/transform/copies/version.h"
#include "passes/transform/table.h"
#include "policy/values.h"
#include <math.h>
#include <string.h>

static const char UNROLLED_CALLS[] = "uclang-unrolled-calls";
/* Passes that emit no remarks, and leave each loop's hints in place. */
static const char PROPAGATE[] = "sccp,instsimplify,simplifycfg";

enum {
  /* A longer loop gains too little from its count to be told apart by it. */
  LONGEST_LENGTH = 64,
  /* Of one function: the sets of values that may be simulated, and those that may be in vain. */
  MOST_VARIANTS = 16,
  MOST_REFUSALS = 3,
  /* A scratch clone costs this many times less than a trial. */
  SCRATCH_DISCOUNT = 8,
};

/* How much a call matters that runs once for each run of its caller. One in a loop matters more. */
static const double CALL_WEIGHT = 0.25;
/* A call that runs more seldom than this is not looked at. */
static const double RARE_CALL = 0.02;

struct copy {
  LLVMValueRef ir;
  LLVMValueRef *values; /* For each parameter, a constant or NULL. */
  struct copy *next;
};

/* The calls of one function that agree on the values that its loops need. */
struct variant {
  LLVMValueRef callee;
  LLVMValueRef *values;
  const struct uc_site *loop; /* One that needs them, for its settings. */
  struct uc_gain gain;
  bool is_refused; /* By max_growth. */
  struct copy *copies;
  struct variant *next;
};

/* How a copy came about. */
struct origin {
  double weight;
  unsigned depth;
};

struct specializer {
  struct uc_session *session;
  enum uc_call_round round;
  struct uc_pool *pool;
  unsigned copies;
};

enum { VARIANTS = 1, ORIGIN, HAS_LOST_CALLS };

/* Values */

static bool is_length(LLVMValueRef value) {
  return LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64 &&
         LLVMConstIntGetZExtValue(value) <= LONGEST_LENGTH;
}

static bool is_worth_knowing(LLVMValueRef value) {
  for (int i = 1; LLVMIsAConstantStruct(value) && i < LLVMGetNumOperands(value); i += 2)
    if (!LLVMIsNull(LLVMGetOperand(value, i)) && is_worth_knowing(LLVMGetOperand(value, i)))
      return true;
  return is_length(value) || uc_is_table(value);
}

/* The argument if it could take its parameter's place, else its constant fields, else NULL. */
static LLVMValueRef constant_argument(struct specializer *self, LLVMValueRef call, unsigned index) {
  LLVMValueRef value = LLVMGetOperand(call, index);
  return LLVMIsAConstantInt(value) || (uc_is_table(value) && uc_can_bind_address(call, index))
             ? value
             : uc_constant_fields(self->session, self->pool, call, index);
}

/* The same if the callee's loops need it. Sets `loop` to one of those. */
static LLVMValueRef needed_argument(struct specializer *self, LLVMValueRef call, unsigned index,
                                    const struct uc_site **loop) {
  LLVMValueRef value = constant_argument(self, call, index);
  const struct uc_site *site =
      value && is_worth_knowing(value)
          ? uc_loop_needing(self->session, self->pool, LLVMGetCalledValue(call), index)
          : NULL;
  if (site && !LLVMIsNull(value))
    *loop = site;
  return site ? value : NULL;
}

static bool is_of_variant(struct specializer *self, LLVMValueRef call,
                          const struct variant *variant) {
  const struct uc_site *loop;
  if (uc_copyable_callee(self->pool, call) != variant->callee)
    return false;
  for (unsigned i = 0; i < LLVMCountParams(variant->callee); i++)
    if (needed_argument(self, call, i, &loop) != variant->values[i])
      return false;
  return true;
}

/* All constants on which the variant's calls agree, such as strides and modes. */
static LLVMValueRef *shared_values(struct specializer *self, LLVMValueRef call,
                                   const struct variant *variant) {
  unsigned count = LLVMCountParams(variant->callee);
  LLVMValueRef *values = UC_NEW(self->pool, LLVMValueRef, count);
  for (unsigned i = 0; i < count; i++)
    values[i] = constant_argument(self, call, i);
  for (LLVMUseRef use = LLVMGetFirstUse(variant->callee); use; use = LLVMGetNextUse(use))
    for (unsigned i = 0; i < count; i++)
      if (values[i] && !variant->values[i] && is_of_variant(self, LLVMGetUser(use), variant) &&
          constant_argument(self, LLVMGetUser(use), i) != values[i])
        values[i] = NULL;
  return values;
}

static void bind(struct uc_function *clone, LLVMValueRef *values) {
  for (unsigned i = 0; i < LLVMCountParams(clone->ir); i++)
    if (values[i] && LLVMIsAConstantStruct(values[i]))
      uc_bind_fields(clone, LLVMGetParam(clone->ir, i), values[i]);
    else if (values[i])
      LLVMReplaceAllUsesWith(LLVMGetParam(clone->ir, i), values[i]);
  uc_run_passes(clone, PROPAGATE);
}

/* Simulating */

static struct variant *variant_of(struct specializer *self, LLVMValueRef call, unsigned depth);

/* What the function's own loops take is not known beside its calls, so either gain must hold alone.
 */
static void add_calls(struct specializer *self, struct uc_function *scratch, unsigned depth,
                      struct uc_gain *gain) {
  UC_EACH_IN_FUNCTION(each, scratch) {
    const struct variant *inner = variant_of(self, each, depth);
    if (inner && uc_copy_pays(inner->gain, CALL_WEIGHT, &inner->loop->settings)) {
      gain->speedup = fmax(gain->speedup, inner->gain.speedup);
      gain->growth += inner->copies ? 0 : inner->gain.growth;
    }
  }
}

static struct uc_gain simulate(struct specializer *self, const struct variant *variant,
                               LLVMValueRef *values, unsigned depth) {
  struct uc_session *session = self->session;
  struct uc_function *callee = uc_open_function(session, variant->callee);
  bool can_afford = uc_spend(callee, &variant->loop->settings,
                             uc_function_size(variant->callee) / SCRATCH_DISCOUNT);
  uc_close_function(callee);
  if (!can_afford)
    return (struct uc_gain){0};
  LLVMValueRef clone = uc_clone_function(variant->callee, ".scratch");
  struct uc_function *scratch = uc_open_function(session, clone);
  uc_note_general_loops(scratch);
  bind(scratch, values);
  struct uc_gain gain = uc_gain_of_constants(scratch);
  gain.growth += (int64_t)uc_function_size(clone) * UC_BYTES_PER_INSTRUCTION;
  if (depth)
    add_calls(self, scratch, depth - 1, &gain);
  uc_close_function(scratch);
  uc_delete_function(session, clone);
  return gain;
}

static bool passes_needed_values(struct specializer *self, LLVMValueRef call,
                                 const struct uc_site **loop) {
  LLVMValueRef callee = uc_copyable_callee(self->pool, call);
  *loop = NULL;
  for (unsigned i = 0; callee && i < LLVMCountParams(callee); i++)
    needed_argument(self, call, i, loop);
  return *loop;
}

/* NULL if the instruction is no call with such values, or its callee has had its chances. */
static struct variant *variant_of(struct specializer *self, LLVMValueRef call, unsigned depth) {
  const struct uc_site *loop;
  if (!passes_needed_values(self, call, &loop))
    return NULL;
  LLVMValueRef callee = LLVMGetCalledValue(call);
  struct variant *first = *uc_slot(self->pool, callee, VARIANTS);
  unsigned known = 0, refused = 0;
  for (struct variant *each = first; each; each = each->next, known++) {
    if (is_of_variant(self, call, each))
      return each;
    refused += !uc_copy_pays(each->gain, 1, &each->loop->settings);
  }
  if (known == MOST_VARIANTS || refused >= MOST_REFUSALS)
    return NULL;
  struct variant *variant = UC_NEW(self->pool, struct variant, 1);
  *variant = (struct variant){.callee = callee,
                              .values = UC_NEW(self->pool, LLVMValueRef, LLVMCountParams(callee)),
                              .loop = loop,
                              .next = first};
  for (unsigned i = 0; i < LLVMCountParams(callee); i++)
    variant->values[i] = needed_argument(self, call, i, &loop);
  *uc_slot(self->pool, callee, VARIANTS) = variant;
  variant->gain = simulate(self, variant, shared_values(self, call, variant), depth);
  return variant;
}

/* Copying */

static void explain(struct uc_function *function, struct uc_loop *loop, void *text) {
  struct uc_site site = uc_site_of(loop);
  uc_record_note(function, &site, text);
}

static void explain_copy(struct uc_function *copy, LLVMValueRef callee) {
  struct uc_text name;
  size_t length;
  uc_demangle(LLVMGetValueName2(callee, &length), name.at, sizeof name.at);
  uc_each_loop(copy, NULL, explain,
               uc_text_of("'%.200s' is copied for constants in its callers", name.at).at);
}

static void optimize(struct specializer *self, struct uc_function *copy, LLVMValueRef *values) {
  uc_pin_rounding(copy);
  uc_mark_fresh(copy, NULL);
  bind(copy, values);
  uc_catch_up(copy);
  if (self->round == UC_AFTER_PLANNING)
    uc_plan_and_apply(copy);
}

/* Returns NULL if the budget is spent, or if a copy might round otherwise. */
static LLVMValueRef build(struct specializer *self, const struct variant *variant,
                          LLVMValueRef *values) {
  LLVMValueRef clone =
      uc_clone_function(variant->callee, uc_text_of(UC_COPY_SUFFIX "%u", self->copies).at);
  struct uc_function *copy = uc_open_function(self->session, clone);
  bool may_copy = uc_spend(copy, &variant->loop->settings, uc_function_size(clone)) &&
                  uc_can_keep_rounding(copy);
  if (may_copy) {
    self->copies++;
    explain_copy(copy, variant->callee);
    optimize(self, copy, values);
  }
  uc_close_function(copy);
  if (!may_copy)
    uc_delete_function(self->session, clone);
  return may_copy ? clone : NULL;
}

static bool serves(struct specializer *self, const struct copy *copy, LLVMValueRef call) {
  for (unsigned i = 0; i < LLVMCountParams(copy->ir); i++)
    if (copy->values[i] && copy->values[i] != constant_argument(self, call, i))
      return false;
  return true;
}

/* A wrapper's claim covers the copies that its own copy calls. */
static bool has_room(struct specializer *self, struct variant *variant, struct origin origin) {
  if (self->session->claims && origin.depth == UC_DEEPEST_CALL && !variant->is_refused) {
    struct uc_function *callee = uc_open_function(self->session, variant->callee);
    variant->is_refused = !uc_may_add_copy(callee, variant->loop, variant->gain, origin.weight);
    uc_close_function(callee);
  }
  return !variant->is_refused || origin.depth < UC_DEEPEST_CALL;
}

static void specialize(struct specializer *self, LLVMValueRef call, struct origin origin) {
  struct variant *variant = variant_of(self, call, origin.depth);
  struct copy *copy = variant ? variant->copies : NULL;
  while (copy && !serves(self, copy, call))
    copy = copy->next;
  if (!copy) {
    if (!variant || !uc_copy_pays(variant->gain, origin.weight, &variant->loop->settings) ||
        !has_room(self, variant, origin))
      return;
    copy = UC_NEW(self->pool, struct copy, 1);
    copy->values = shared_values(self, call, variant);
    if (!(copy->ir = build(self, variant, copy->values))) {
      variant->gain.speedup = 1;
      return;
    }
    copy->next = variant->copies;
    variant->copies = copy;
    struct origin *noted = *uc_slot(self->pool, copy->ir, ORIGIN) =
        UC_NEW(self->pool, struct origin, 1);
    *noted = origin;
  }
  LLVMSetOperand(call, LLVMGetNumOperands(call) - 1, copy->ir);
  *uc_slot(self->pool, variant->callee, HAS_LOST_CALLS) = copy;
}

/* Calls in a copy have the weight that won it, and fewer levels left. */
static void specialize_calls_in(struct specializer *self, LLVMValueRef ir,
                                const struct origin *origin) {
  struct uc_function *caller = uc_open_function(self->session, ir);
  struct uc_frequencies *frequencies = NULL;
  const struct uc_site *loop;
  UC_EACH_IN_FUNCTION(each, caller) {
    if (caller->for_size || !passes_needed_values(self, each, &loop))
      continue;
    frequencies = frequencies ? frequencies : uc_frequencies_new(caller);
    LLVMBasicBlockRef block = LLVMGetInstructionParent(each);
    double runs = uc_block_frequency(frequencies, block);
    if (runs >= RARE_CALL && !uc_is_profiled_cold(caller, block))
      specialize(self, each,
                 (struct origin){fmin(1, runs * (origin ? origin->weight : CALL_WEIGHT)),
                                 origin ? origin->depth - 1 : UC_DEEPEST_CALL});
  }
  uc_frequencies_free(frequencies);
  uc_close_function(caller);
}

static bool is_due(const struct specializer *self, LLVMValueRef function) {
  bool has_unrolled = LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                                    UNROLLED_CALLS, strlen(UNROLLED_CALLS));
  if (has_unrolled)
    LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, UNROLLED_CALLS,
                                     strlen(UNROLLED_CALLS));
  const struct origin *origin = *uc_slot(self->pool, function, ORIGIN);
  if (origin)
    return origin->depth;
  return !LLVMIsDeclaration(function) && (self->round == UC_BEFORE_PLANNING || has_unrolled);
}

/* They would be planned and optimized before LLVM drops them. */
static void delete_unused(struct specializer *self, LLVMModuleRef module) {
  for (LLVMValueRef each = LLVMGetLastFunction(module), previous; each; each = previous) {
    previous = LLVMGetPreviousFunction(each);
    if (*uc_slot(self->pool, each, HAS_LOST_CALLS) && LLVMGetLinkage(each) == LLVMInternalLinkage &&
        !LLVMGetFirstUse(each))
      uc_delete_function(self->session, each);
  }
}

/* Copies join the end of the module, and so have their turn too. */
bool uc_specialize_calls(struct uc_session *session, LLVMModuleRef module,
                         enum uc_call_round round) {
  struct specializer self = {session, round, uc_pool_new(), 0};
  for (LLVMValueRef each = LLVMGetFirstFunction(module); each; each = LLVMGetNextFunction(each))
    if (is_due(&self, each))
      specialize_calls_in(&self, each, *uc_slot(self.pool, each, ORIGIN));
  if (self.copies)
    delete_unused(&self, module);
  uc_pool_free(self.pool);
  return self.copies;
}

void uc_note_unrolled_calls(struct uc_loop_facts *facts, const struct uc_plan *plan) {
  struct uc_function *function = facts->tree->function;
  for (; plan; plan = plan->rest)
    if (plan->transformation == &uc_complete_unroll && uc_survey(function, plan->loop).calls)
      LLVMAddTargetDependentFunctionAttr(function->ir, UNROLLED_CALLS, "");
}
