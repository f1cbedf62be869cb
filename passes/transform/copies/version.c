/* Where a count stands for one value of one variable, the copy has that constant in the variable's
 * place, in strides and sibling loops too. Otherwise the count itself is tested, and the copy's
 * loop gets a counter. */
#include "passes/transform/copies/version.h"
#include "passes/analysis/body.h"
#include "passes/hints.h"
#include "passes/llvm/cloning.h"
#include "passes/planner/transformation.h"
#include "passes/stages.h"

#define FRESH UC_HINT "fresh"

enum {
  /* Values at which a count must be linear. They fit a char, lie past the small ones that guards
   * treat apart, and have a power of two between them. */
  PROBE = 40,
  FAR_PROBE = 101,
  /* Steps of arithmetic before the nest that are redone for a copy. */
  DEEPEST_SLICE = 8,
};

static const char FOLD[] = "sccp,instcombine<no-verify-fixpoint>,simplifycfg,early-cse<memssa>,"
                           "loop-mssa(licm),loop(loop-idiom,indvars,loop-deletion)";

/* Counts */

/* The loop's regular end is its last exit that can be counted. */
struct uc_count uc_count_of(struct uc_function *function, struct uc_loop *loop) {
  struct uc_count count = {.loop = loop};
  struct uc_pool *pool = uc_pool_new();
  for (LLVMBasicBlockRef *block = uc_ordered_blocks(function, loop, pool); *block; block++) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(*block);
    if (!LLVMIsABranchInst(end) || uc_loop_of(function, *block) != loop || !uc_leaves(loop, end))
      continue;
    const struct uc_formula *repeats = uc_exit_count(function, loop, *block);
    int64_t constant;
    if (repeats && !uc_evaluate(function, repeats, NULL, 0, &constant)) {
      count.test = end;
      count.repeats = repeats;
    }
  }
  uc_pool_free(pool);
  count.offset = (int64_t)uc_hint(loop, UC_LLVM_PEELED, 0) + !uc_tests_first(loop);
  return count;
}

bool uc_solve_count(struct uc_function *function, const struct uc_count *count, unsigned trips,
                    int64_t *value) {
  LLVMValueRef variable = uc_sole_variable(count->repeats);
  int64_t wanted = trips - count->offset, first, next, far, found;
  if (!variable || !uc_evaluate(function, count->repeats, variable, PROBE, &first) ||
      !uc_evaluate(function, count->repeats, variable, PROBE + 1, &next) ||
      !uc_evaluate(function, count->repeats, variable, FAR_PROBE, &far) ||
      (first | next | far) > INT32_MAX || next == first ||
      far - first != (next - first) * (FAR_PROBE - PROBE))
    return false;
  *value = PROBE + (wanted - first) / (next - first);
  return uc_evaluate(function, count->repeats, variable, *value, &found) && found == wanted;
}

static LLVMValueRef entry_to(struct uc_loop *loop) {
  return LLVMGetBasicBlockTerminator(uc_preheader(loop));
}

struct uc_loop *uc_steady_nest(struct uc_function *function, const struct uc_count *count,
                               uint64_t max_size) {
  struct uc_loop *nest = NULL;
  for (struct uc_loop *each = count->loop;
       each && uc_preheader(each) && uc_can_expand(function, count->repeats, entry_to(each)) &&
       uc_can_copy(each) && uc_survey(function, each).size <= max_size;
       each = uc_parent_loop(each))
    nest = each;
  return nest;
}

/* Copies */

void uc_each_in_nest(struct uc_function *function, struct uc_loop *nest,
                     void (*visit)(struct uc_function *, struct uc_loop *, void *), void *data) {
  uc_each_loop(function, nest, visit, data);
  if (nest)
    visit(function, nest, data);
}

struct copy {
  struct uc_loop *nest;
  struct uc_pool *pool;
  LLVMBuilderRef builder;
  LLVMBasicBlockRef preheader;
};

static void **twin(const struct copy *copy, const void *original) {
  return uc_slot(copy->pool, copy->preheader, (uintptr_t)original);
}

/* A freeze is left alone, as two of them may choose differently. */
static bool can_redo(LLVMValueRef value) {
  return LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || LLVMIsAICmpInst(value) ||
         LLVMIsASelectInst(value) || LLVMIsAGetElementPtrInst(value) ||
         (LLVMIsAIntrinsicInst(value) && uc_is_foldable_call(value) &&
          LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind);
}

/* A value from before the nest, computed anew if it depends on one that has a twin. */
static LLVMValueRef redone(const struct copy *copy, LLVMValueRef value, unsigned depth) {
  if (*twin(copy, value))
    return *twin(copy, value);
  LLVMValueRef result = value;
  if (!depth || !can_redo(value) || LLVMCanValueUseFastMathFlags(value))
    return value;
  for (int i = 0; i < LLVMGetNumOperands(value); i++) {
    LLVMValueRef operand = redone(copy, LLVMGetOperand(value, i), depth - 1);
    if (operand == LLVMGetOperand(value, i))
      continue;
    if (result == value)
      result = LLVMInstructionClone(value);
    LLVMSetOperand(result, i, operand);
  }
  if (result != value)
    LLVMInsertIntoBuilder(copy->builder, result);
  return *twin(copy, value) = result;
}

static void substitute(const struct copy *copy, LLVMValueRef variable, LLVMValueRef constant) {
  *twin(copy, variable) = constant;
  LLVMPositionBuilderBefore(copy->builder, LLVMGetBasicBlockTerminator(copy->preheader));
  UC_EACH_INSTRUCTION(each, copy->nest) {
    for (int i = 0; i < LLVMGetNumOperands(each.at); i++) {
      LLVMValueRef operand = LLVMGetOperand(each.at, i);
      if (!LLVMValueIsBasicBlock(operand) && !uc_is_inside(copy->nest, operand)) {
        LLVMValueRef replacement = redone(copy, operand, DEEPEST_SLICE);
        LLVMSetOperand(*twin(copy, each.at), i, replacement);
      }
    }
  }
}

static void add_counter(const struct copy *copy, const struct uc_count *count,
                        LLVMBasicBlockRef original_entry, LLVMValueRef repeats) {
  LLVMBuilderRef builder = copy->builder;
  LLVMTypeRef type = LLVMTypeOf(repeats);
  LLVMBasicBlockRef header = *twin(copy, uc_loop_block(count->loop, 0));
  LLVMBasicBlockRef entry =
      count->loop == copy->nest ? copy->preheader : *twin(copy, original_entry);
  LLVMValueRef model = LLVMGetFirstInstruction(header), body = model;
  while (LLVMIsAPHINode(body))
    body = LLVMGetNextInstruction(body);
  LLVMPositionBuilderBefore(builder, body);
  LLVMValueRef counter = LLVMBuildPhi(builder, type, "");
  LLVMValueRef next = LLVMBuildAdd(builder, counter, LLVMConstInt(type, 1, false), "");
  for (unsigned i = 0; i < LLVMCountIncoming(model); i++) {
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(model, i);
    LLVMAddIncoming(counter, &(LLVMValueRef){from == entry ? LLVMConstNull(type) : next}, &from, 1);
  }
  bool stays = uc_loop_contains(count->loop, LLVMGetSuccessor(count->test, 0));
  LLVMValueRef test = *twin(copy, count->test);
  LLVMPositionBuilderBefore(builder, test);
  LLVMSetCondition(test,
                   LLVMBuildICmp(builder, stays ? LLVMIntNE : LLVMIntEQ, counter, repeats, ""));
}

static bool has_case(LLVMValueRef *cases, unsigned count, LLVMValueRef value) {
  while (count && cases[count - 1] != value)
    count--;
  return count;
}

static void mark_fresh(struct uc_function *function, struct uc_loop *loop, void *is_fresh) {
  (void)function;
  if (is_fresh)
    uc_set_flag(loop, FRESH);
  else
    uc_drop_hints(loop, FRESH);
}

void uc_mark_fresh(struct uc_function *function, struct uc_loop *nest) {
  uc_each_in_nest(function, nest, mark_fresh, function);
}

static void flip_version(struct uc_function *function, struct uc_loop *loop, void *bits) {
  (void)function;
  uc_set_hint(loop, UC_HINT_VERSION, uc_hint(loop, UC_HINT_VERSION, 0) ^ *(unsigned *)bits);
}

/* The clone has no uc_loop yet, so it inherits its marks. Each clone finds more blocks before it.
 */
static LLVMBasicBlockRef clone_as_new_version(struct uc_function *function, struct copy *copy) {
  unsigned bits = LLVMCountBasicBlocks(function->ir);
  uc_each_in_nest(function, copy->nest, flip_version, &bits);
  LLVMBasicBlockRef preheader = uc_clone_nest(copy->nest, copy->pool);
  uc_each_in_nest(function, copy->nest, flip_version, &bits);
  return preheader;
}

void uc_version_nest(struct uc_function *function, struct uc_loop *nest,
                     const struct uc_count *count, uint64_t trips, bool spares_general) {
  int64_t values[UC_MOST_SIZES];
  unsigned length = 0;
  LLVMValueRef variable = uc_sole_variable(count->repeats), entry = entry_to(nest);
  for (; uc_size_at(trips, length); length++)
    if (!uc_solve_count(function, count, uc_size_at(trips, length), &values[length]))
      variable = NULL;
  LLVMValueRef tested = variable ? variable : uc_expand_formula(function, count->repeats, entry);
  struct copy copy = {.nest = nest,
                      .pool = uc_pool_new(),
                      .builder =
                          LLVMCreateBuilderInContext(LLVMGetTypeContext(LLVMTypeOf(tested)))};
  LLVMBasicBlockRef inner_entry = uc_preheader(count->loop);
  /* The test may now run where the loop does not, and the count may be poison there. */
  LLVMPositionBuilderBefore(copy.builder, entry);
  LLVMValueRef choice = LLVMBuildSwitch(copy.builder, LLVMBuildFreeze(copy.builder, tested, ""),
                                        uc_loop_block(nest, 0), length);
  LLVMInstructionEraseFromParent(entry);

  bool was_fresh = uc_hint(nest, FRESH, 0);
  uc_mark_fresh(function, nest);
  LLVMValueRef cases[UC_MOST_SIZES];
  for (unsigned i = 0; i < length; i++) {
    int64_t value = variable ? values[i] : uc_size_at(trips, i) - count->offset;
    cases[i] = LLVMConstInt(LLVMTypeOf(tested), value, true);
    if (has_case(cases, i, cases[i]))
      continue;
    copy.preheader = clone_as_new_version(function, &copy);
    LLVMAddCase(choice, cases[i], copy.preheader);
    if (variable)
      substitute(&copy, variable, cases[i]);
    else
      add_counter(&copy, count, inner_entry, cases[i]);
  }
  if (spares_general)
    uc_set_flag(count->loop, UC_HINT_SCHEDULED);
  if (!was_fresh)
    uc_each_in_nest(function, nest, mark_fresh, NULL);
  LLVMDisposeBuilder(copy.builder);
  uc_pool_free(copy.pool);
  uc_run_passes(function, FOLD);
}

static bool unroll_early(struct uc_function *function, struct uc_loop *loop, unsigned unused) {
  (void)unused;
  return uc_unroll_loop(function, loop, UC_EARLY) != UC_UNCHANGED;
}

void uc_catch_up(struct uc_function *function) {
  uc_run_passes(function, FOLD);
  uc_rewrite_each(function, FRESH, unroll_early);
  uc_clean_up(function);
}
