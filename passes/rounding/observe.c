/* A folded operation leaves no trace, so the copy's open operations are barred from LLVM's folder.
 * One that clang would fold then shows up with constant operands. Attributes on the calls tell
 * which they are, as every clone inherits those and the vectorizer's new code does not. */
#include "passes/rounding/observe.h"
#include "passes/analysis/body.h"
#include "passes/hints.h"
#include "passes/llvm/probe.h"
#include "passes/rounding/operations.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char OPEN[] = "uclang-open", SUM[] = "uclang-sum";

/* A multiply-add that adds to a loop's sum. */
struct sum {
  struct uc_loop *loop;  /* In the real function. */
  unsigned before;       /* Copies that meet the vectorizer. */
  unsigned untouched;    /* Copies that it leaves alone. */
  unsigned remainders;   /* Copies that it leaves to finish the sum. */
  unsigned scalar_trips; /* The iterations of the last of those, or 0 if they vary. */
};

enum phase { STARTING, BEFORE_VECTORIZER, AFTER_VECTORIZER, SUMS_COUNTED };

struct observation {
  struct uc_function *function;
  struct uc_pool *pool;
  struct sum *sums; /* One for each open multiply-add, in order. */
  size_t sum_count;
  enum phase phase;
  bool may_fold, folds;
  bool fuses_floats, fuses_doubles;
};

static LLVMAttributeRef tag_of(LLVMValueRef instruction, const char *name) {
  return LLVMIsACallInst(instruction)
             ? LLVMGetCallSiteStringAttribute(instruction, LLVMAttributeFunctionIndex, name,
                                              strlen(name))
             : NULL;
}

static void set_tag(LLVMValueRef call, const char *name, size_t number) {
  char text[24];
  LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                           LLVMCreateStringAttribute(LLVMGetTypeContext(LLVMTypeOf(call)), name,
                                                     strlen(name), text,
                                                     snprintf(text, sizeof text, "%zu", number)));
}

static struct sum *sum_of(struct observation *seen, LLVMValueRef instruction) {
  LLVMAttributeRef tag = tag_of(instruction, SUM);
  unsigned length;
  return tag ? &seen->sums[strtoul(LLVMGetStringAttributeValue(tag, &length), NULL, 10)] : NULL;
}

/* Folding */

/* LLVM also folds an operation into each arm of a choice between constants. */
static bool is_known(LLVMValueRef value) {
  if (!LLVMIsAPHINode(value) && !LLVMIsASelectInst(value))
    return LLVMIsAConstant(value);
  for (int i = LLVMIsASelectInst(value) ? 1 : 0; i < LLVMGetNumOperands(value); i++)
    if (!LLVMIsAConstant(LLVMGetOperand(value, i)))
      return false;
  return true;
}

static bool is_exact_product(LLVMValueRef left, LLVMValueRef right) {
  LLVMTypeRef type = LLVMTypeOf(left);
  if (!LLVMIsAConstant(left) || !LLVMIsAConstant(right))
    return false;
  if (LLVMGetTypeKind(type) == LLVMVectorTypeKind) {
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++)
      if (!is_exact_product(LLVMGetAggregateElement(left, i), LLVMGetAggregateElement(right, i)))
        return false;
    return true;
  }
  if (!LLVMIsAConstantFP(left) || !LLVMIsAConstantFP(right))
    return false;
  LLVMBool is_cut;
  double a = LLVMConstRealGetDouble(left, &is_cut), b = LLVMConstRealGetDouble(right, &is_cut);
  double product = a * b;
  if (LLVMGetTypeKind(type) == LLVMFloatTypeKind)
    return (float)product == product;
  /* The error of a tiny product is itself too small for a double. */
  return LLVMGetTypeKind(type) == LLVMDoubleTypeKind &&
         (a == 0 || b == 0 || (fabs(product) > 0x1p-900 && fma(a, b, -product) == 0));
}

static bool fuses(const struct observation *seen, LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  if (kind == LLVMVectorTypeKind)
    return fuses(seen, LLVMGetElementType(type));
  return kind == LLVMFloatTypeKind    ? seen->fuses_floats
         : kind == LLVMDoubleTypeKind ? seen->fuses_doubles
                                      : true;
}

static bool multiply_add_folds(const struct observation *seen, LLVMValueRef call) {
  LLVMValueRef left = LLVMGetOperand(call, 0), right = LLVMGetOperand(call, 1);
  return is_known(left) && is_known(right) && !is_exact_product(left, right) &&
         (is_known(LLVMGetOperand(call, 2)) || fuses(seen, LLVMTypeOf(call)));
}

/* LLVM has had its turn at the constants that a call started with. */
static bool library_call_folds(struct observation *seen, LLVMValueRef call) {
  bool has_new = false, has_unknown = false;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    LLVMValueRef argument = LLVMGetOperand(call, i);
    void **was_there = uc_slot(seen->pool, argument, (uintptr_t)LLVMGetCalledValue(call) + i);
    if (seen->phase == STARTING && LLVMIsAConstant(argument))
      *was_there = seen;
    has_new |= is_known(argument) && !*was_there;
    has_unknown |= !is_known(argument);
  }
  return has_new && (!has_unknown || uc_is_power(call));
}

static void inspect(void *data, LLVMValueRef call) {
  struct observation *seen = data;
  seen->folds |= uc_is_open_multiply_add(call) ? multiply_add_folds(seen, call)
                                               : library_call_folds(seen, call);
}

static void watch_operations(struct observation *seen, struct uc_probe *probe,
                             struct uc_function *copy) {
  UC_EACH_IN_FUNCTION(each, copy) {
    if (!tag_of(each, OPEN) && uc_is_open_operation(each)) {
      set_tag(each, OPEN, 0);
      uc_forbid_folding(each);
    }
    if (tag_of(each, OPEN)) {
      inspect(seen, each);
      uc_watch(probe, each);
    }
  }
}

/* Sums */

static void list_sums(struct observation *seen) {
  UC_EACH_IN_FUNCTION(each, seen->function) { seen->sum_count += uc_is_open_multiply_add(each); }
  struct sum *sum = seen->sums = UC_NEW(seen->pool, struct sum, seen->sum_count);
  UC_EACH_IN_FUNCTION(each, seen->function) {
    if (uc_is_open_multiply_add(each))
      sum++->loop = uc_target_fuses(seen->function, LLVMTypeOf(each))
                        ? uc_summing_loop(seen->function, each)
                        : NULL;
  }
}

static void tag_sums(struct observation *seen, struct uc_function *copy) {
  size_t index = 0;
  UC_EACH_IN_FUNCTION(each, copy) {
    if (uc_is_open_multiply_add(each) && seen->sums[index++].loop)
      set_tag(each, SUM, index - 1);
  }
}

static void count_before(struct observation *seen, struct uc_function *copy) {
  UC_EACH_IN_FUNCTION(each, copy) {
    struct sum *sum = sum_of(seen, each);
    if (sum && uc_summing_loop(copy, each))
      sum->before++;
    else if (sum)
      LLVMRemoveCallSiteStringAttribute(each, LLVMAttributeFunctionIndex, SUM, strlen(SUM));
  }
}

static void count_after(struct observation *seen, struct uc_function *copy) {
  UC_EACH_IN_FUNCTION(each, copy) {
    struct sum *sum = sum_of(seen, each);
    struct uc_loop *loop = sum ? uc_summing_loop(copy, each) : NULL;
    if (loop && !uc_hint(loop, UC_LLVM_VECTORIZED, 0)) {
      sum->untouched++;
    } else if (sum) {
      sum->remainders++;
      sum->scalar_trips = loop ? uc_trips_of(copy, loop).exact : 0;
    }
  }
}

/* Finds the iterations that vector code takes. Fails if that is decided at run time. */
static bool count_vectorized(struct uc_function *function, const struct sum *sum, unsigned *count) {
  *count = 0;
  if (!sum->remainders && (!sum->before || sum->untouched >= sum->before))
    return true;
  *count = UC_ALL_ITERATIONS;
  if (!sum->remainders)
    return !sum->untouched;
  struct uc_trips trips = uc_trips_of(function, sum->loop);
  *count = trips.exact - sum->scalar_trips;
  return sum->before == 1 && sum->scalar_trips && sum->scalar_trips < trips.exact &&
         !trips.early_exits && !uc_tests_first(sum->loop);
}

static bool note_sums(struct observation *seen) {
  unsigned *counts = UC_NEW(seen->pool, unsigned, seen->sum_count);
  for (size_t i = 0; i < seen->sum_count; i++)
    if (!count_vectorized(seen->function, &seen->sums[i], &counts[i]))
      return false;
  for (size_t i = 0; i < seen->sum_count; i++)
    if (counts[i])
      uc_set_hint(seen->sums[i].loop, UC_HINT_ROUNDED_PRODUCTS, counts[i]);
  return true;
}

/* The run */

/* clang would not see the metadata that the policy has put on the loop. */
static void forget_policy(struct uc_function *copy, struct uc_loop *loop, void *unused) {
  (void)copy;
  (void)unused;
  const struct uc_site site = uc_site_of(loop);
  if (site.settings.at[UC_UNROLL].layer > UC_FLAG || uc_is_set(&site.settings, UC_COUNT))
    uc_drop_hints(loop, UC_LLVM_UNROLL_DISABLE);
  if (!uc_value(&site.settings, UC_VECTORIZE, true))
    uc_drop_hints(loop, UC_LLVM_WIDTH);
  if (uc_is_set(&site.settings, UC_INTERLEAVE))
    uc_drop_hints(loop, UC_LLVM_INTERLEAVE);
}

/* The vectorizer's dead code is gone by the time of the passes that vectorize straight code. */
static bool before_pass(void *data, struct uc_probe *probe, struct uc_function *copy,
                        const char *pass) {
  struct observation *seen = data;
  if (seen->may_fold)
    watch_operations(seen, probe, copy);
  if (seen->phase == STARTING) {
    uc_each_loop(copy, NULL, forget_policy, NULL);
    tag_sums(seen, copy);
    seen->phase = BEFORE_VECTORIZER;
  } else if (seen->phase == BEFORE_VECTORIZER && !strcmp(pass, "LoopVectorizePass")) {
    count_before(seen, copy);
    seen->phase = AFTER_VECTORIZER;
  } else if (seen->phase == AFTER_VECTORIZER &&
             (!strcmp(pass, "SLPVectorizerPass") || !strcmp(pass, "VectorCombinePass"))) {
    count_after(seen, copy);
    seen->phase = SUMS_COUNTED;
  }
  return !seen->folds && (seen->may_fold || seen->phase != SUMS_COUNTED);
}

bool uc_observe_clang(struct uc_function *function, enum uc_point point, bool may_fold) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function->ir));
  struct observation seen = {
      .function = function,
      .pool = uc_pool_new(),
      .may_fold = may_fold,
      .fuses_floats = uc_target_fuses(function, LLVMFloatTypeInContext(context)),
      .fuses_doubles = uc_target_fuses(function, LLVMDoubleTypeInContext(context))};
  list_sums(&seen);
  bool can_match =
      uc_run_probe(function, point, &(struct uc_observer){before_pass, inspect, &seen}) &&
      !seen.folds && seen.phase == SUMS_COUNTED && note_sums(&seen);
  uc_pool_free(seen.pool);
  return can_match;
}
