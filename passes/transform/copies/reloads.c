/* The loads that decide the nest's trip counts and the addresses of its stores are done once,
 * before a copy. Only when that copy is simplified do its stores have ranges, so the test comes
 * last, and a volatile load stands in for it until then. */
#include "passes/transform/copies/reloads.h"
#include "passes/analysis/body.h"
#include "passes/llvm/cloning.h"
#include "passes/llvm/lanes.h"
#include "passes/transform/copies/version.h"
#include <llvm-c/Target.h>
#include <string.h>

enum {
  MOST_LOADS = 16,
  MOST_TESTS = 24,
  /* Blocks before the nest that are searched for a load. */
  MOST_BLOCKS = 6,
  /* Steps and counts below this limit, in this many loops, span less than an address can. */
  LIMIT = 1 << 30,
  MOST_LEVELS = 8,
};

/* None of these moves a store out of its loop, or removes a loop's header. */
static const char SIMPLIFY[] =
    "early-cse<memssa>,gvn,instcombine<no-verify-fixpoint>,loop(indvars)";

struct reloads {
  struct uc_function *function;
  struct uc_loop *nest;
  struct uc_pool *pool;
  LLVMValueRef loads[MOST_LOADS]; /* Each after those that its address depends on. */
  unsigned count;
};

/* Finding the loads */

static bool is_plain_access(LLVMValueRef instruction) {
  return uc_address_of(instruction) && !LLVMGetVolatile(instruction) &&
         !LLVMGetOrdering(instruction);
}

static bool is_steady(const struct reloads *self, LLVMValueRef value) {
  if (!uc_is_inside(self->nest, value))
    return true;
  for (unsigned i = 0; i < self->count; i++)
    if (self->loads[i] == value)
      return true;
  return LLVMIsAGetElementPtrInst(value) && LLVMGetNumOperands(value) == 2 &&
         LLVMIsAConstant(LLVMGetOperand(value, 1)) && is_steady(self, LLVMGetOperand(value, 0));
}

static LLVMTargetDataRef layout_of(const struct reloads *self) {
  return LLVMGetModuleDataLayout(LLVMGetGlobalParent(self->function->ir));
}

static int64_t width_of(const struct reloads *self, LLVMValueRef access) {
  LLVMValueRef data = LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access;
  return (int64_t)LLVMStoreSizeOfType(layout_of(self), LLVMTypeOf(data));
}

/* Whether `access` reaches the same place, or a later field of the same object. */
static bool vouches_for(const struct reloads *self, LLVMValueRef access, LLVMValueRef load) {
  if (!is_plain_access(access))
    return false;
  LLVMValueRef known = uc_address_of(access);
  int64_t offset, known_offset;
  LLVMValueRef base = uc_split_address(self->function, uc_address_of(load), &offset);
  if (uc_split_address(self->function, known, &known_offset) != base ||
      offset + width_of(self, load) > known_offset + width_of(self, access))
    return false;
  return offset == known_offset || (offset >= 0 && LLVMIsAGetElementPtrInst(known) &&
                                    LLVMIsInBounds(known) && LLVMGetOperand(known, 0) == base);
}

static LLVMBasicBlockRef sole_predecessor(LLVMBasicBlockRef block) {
  LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
  return use && !LLVMGetNextUse(use) && LLVMIsAInstruction(LLVMGetUser(use))
             ? LLVMGetInstructionParent(LLVMGetUser(use))
             : NULL;
}

/* Whether the program is sure to touch that memory as it enters the nest. */
static bool can_load_early(const struct reloads *self, LLVMValueRef load) {
  for (LLVMValueRef at = LLVMGetFirstInstruction(uc_loop_block(self->nest, 0));
       at && (uc_is_marker(at) || !uc_has_effects(at)); at = LLVMGetNextInstruction(at))
    if (vouches_for(self, at, load))
      return true;
  LLVMBasicBlockRef block = uc_preheader(self->nest);
  for (unsigned i = 0; block && i < MOST_BLOCKS; i++, block = sole_predecessor(block))
    for (LLVMValueRef at = LLVMGetLastInstruction(block); at; at = LLVMGetPreviousInstruction(at)) {
      if (vouches_for(self, at, load))
        return true;
      if (uc_writes_memory(at) && !is_plain_access(at) && !uc_is_marker(at))
        return false;
    }
  return false;
}

/* Whether all that may change the loaded value is stores to other addresses. */
static bool may_stay(const struct reloads *self, LLVMValueRef load) {
  UC_EACH_INSTRUCTION(each, self->nest) {
    if (uc_writes_memory(each.at) && uc_may_overlap(self->function, load, each.at) &&
        (!is_plain_access(each.at) || uc_address_of(each.at) == uc_address_of(load)))
      return false;
  }
  return true;
}

static void collect(struct reloads *self, LLVMValueRef value) {
  if (!uc_is_inside(self->nest, value) || *uc_slot(self->pool, self->nest, (uintptr_t)value))
    return;
  *uc_slot(self->pool, self->nest, (uintptr_t)value) = value;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    collect(self, LLVMGetOperand(value, i));
  if (LLVMIsALoadInst(value) && is_plain_access(value) && self->count < MOST_LOADS &&
      is_steady(self, uc_address_of(value)) && can_load_early(self, value) && may_stay(self, value))
    self->loads[self->count++] = value;
}

static void collect_for_exits(struct uc_function *function, struct uc_loop *loop, void *self) {
  (void)function;
  UC_EACH_INSTRUCTION(each, loop) {
    if (LLVMIsABranchInst(each.at) && uc_leaves(loop, each.at))
      collect(self, LLVMGetOperand(each.at, 0));
  }
}

struct uc_loop *uc_reloading_nest(struct uc_function *function, struct uc_loop *loop,
                                  uint64_t max_size) {
  struct reloads self = {.function = function, .nest = loop, .pool = uc_pool_new()};
  struct uc_loop *found = NULL;
  for (; self.nest && uc_preheader(self.nest) && uc_can_copy(self.nest) &&
         uc_survey(function, self.nest).size <= max_size && LLVMPointerSize(layout_of(&self)) == 8;
       self.nest = uc_parent_loop(self.nest)) {
    self.count = 0;
    collect_for_exits(function, loop, &self);
    found = self.count ? self.nest : found;
  }
  uc_pool_free(self.pool);
  return found;
}

/* Testing */

struct test {
  const struct reloads *reloads;
  LLVMBuilderRef builder;
  LLVMValueRef stand_in, place, passes;
  LLVMTypeRef word;
  unsigned count;
};

static LLVMValueRef word(const struct test *test, int64_t value) {
  return LLVMConstInt(test->word, value, true);
}

static void require(struct test *test, LLVMIntPredicate relation, LLVMValueRef left,
                    LLVMValueRef right) {
  test->passes = LLVMBuildAnd(test->builder, test->passes,
                              LLVMBuildICmp(test->builder, relation, left, right, ""), "");
}

/* Frozen, since a store that never runs may have any address. NULL if it cannot be had. */
static LLVMValueRef expand(struct test *test, const struct uc_formula *formula) {
  struct uc_function *function = test->reloads->function;
  if (!formula || !uc_can_expand(function, formula, test->place))
    return NULL;
  LLVMValueRef value = uc_expand_formula(function, formula, test->place);
  LLVMTypeRef type = LLVMTypeOf(value);
  if (LLVMGetTypeKind(type) == LLVMPointerTypeKind ? LLVMGetPointerAddressSpace(type)
                                                   : LLVMGetIntTypeWidth(type) > 64)
    return NULL;
  value = LLVMBuildFreeze(test->builder, value, "");
  return LLVMBuildCast(test->builder, LLVMGetCastOpcode(value, false, test->word, false), value,
                       test->word, "");
}

/* Bytes from `low` up to `high`, which may wrap around. */
struct span {
  LLVMValueRef low, high;
};

static bool find_span(struct test *test, const struct uc_formula *address, unsigned levels,
                      struct span *span) {
  struct uc_function *function = test->reloads->function;
  LLVMBuilderRef builder = test->builder;
  struct uc_progression moves = uc_progression_of(function, address);
  if (!moves.loop || !uc_loop_contains(test->reloads->nest, uc_loop_block(moves.loop, 0)))
    return (span->low = span->high = expand(test, address));
  LLVMValueRef step = expand(test, moves.step);
  LLVMValueRef repeats = expand(test, uc_most_repeats(function, moves.loop));
  if (!levels || !step || !repeats || !find_span(test, moves.start, levels - 1, span))
    return false;
  require(test, LLVMIntULT, repeats, word(test, LIMIT));
  require(test, LLVMIntULT, LLVMBuildAdd(builder, step, word(test, LIMIT / 2), ""),
          word(test, LIMIT));
  LLVMValueRef way = LLVMBuildMul(builder, step, repeats, ""), none = word(test, 0);
  LLVMValueRef falls = LLVMBuildICmp(builder, LLVMIntSLT, step, none, "");
  span->low = LLVMBuildAdd(builder, span->low, LLVMBuildSelect(builder, falls, way, none, ""), "");
  span->high =
      LLVMBuildAdd(builder, span->high, LLVMBuildSelect(builder, falls, none, way, ""), "");
  return true;
}

static bool require_apart(struct test *test, LLVMValueRef store, LLVMValueRef load) {
  const struct reloads *reloads = test->reloads;
  LLVMBuilderRef builder = test->builder;
  struct span span;
  LLVMValueRef start = expand(test, uc_formula_of(reloads->function, uc_address_of(load)));
  if (++test->count > MOST_TESTS || !start || !is_plain_access(store) ||
      !find_span(test, uc_formula_of(reloads->function, uc_address_of(store)), MOST_LEVELS, &span))
    return false;
  LLVMValueRef low = LLVMBuildSub(builder, span.low, word(test, width_of(reloads, load) - 1), "");
  LLVMValueRef end = LLVMBuildAdd(builder, span.high, word(test, width_of(reloads, store)), "");
  require(test, LLVMIntUGE, LLVMBuildSub(builder, start, low, ""),
          LLVMBuildSub(builder, end, low, ""));
  return true;
}

static bool require_all_apart(struct test *test) {
  const struct reloads *reloads = test->reloads;
  UC_EACH_INSTRUCTION(each, reloads->nest) {
    for (unsigned i = 0; uc_writes_memory(each.at) && i < reloads->count; i++)
      if (uc_may_overlap(reloads->function, reloads->loads[i], each.at) &&
          !require_apart(test, each.at, reloads->loads[i]))
        return false;
  }
  return true;
}

/* Copying */

static LLVMValueRef hoisted(struct reloads *self, LLVMBuilderRef builder, LLVMValueRef value) {
  if (!uc_is_inside(self->nest, value))
    return value;
  LLVMValueRef copy = *uc_slot(self->pool, self, (uintptr_t)value);
  if (copy)
    return copy;
  LLVMValueRef base = hoisted(self, builder, LLVMGetOperand(value, 0));
  if (LLVMIsALoadInst(value)) {
    copy = LLVMBuildLoad2(builder, LLVMTypeOf(value), base, "");
    LLVMSetAlignment(copy, 1);
  } else {
    copy = LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(value), base,
                         &(LLVMValueRef){LLVMGetOperand(value, 1)}, 1, "");
  }
  return *uc_slot(self->pool, self, (uintptr_t)value) = copy;
}

/* Stands for the load, which passes may remove, until the test is built. */
static LLVMValueRef witness(struct reloads *self, LLVMBuilderRef builder, LLVMValueRef load) {
  LLVMValueRef copy =
      LLVMBuildLoad2(builder, LLVMTypeOf(load), hoisted(self, builder, uc_address_of(load)), "");
  unsigned types =
      LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(load)), "tbaa", strlen("tbaa"));
  LLVMSetMetadata(copy, types, LLVMGetMetadata(load, types));
  LLVMSetAlignment(copy, 1);
  LLVMSetVolatile(copy, true);
  return copy;
}

/* Puts witnesses in the place of `loads`, and returns the copy's header. */
static LLVMBasicBlockRef add_copy(struct reloads *self, struct test *test) {
  LLVMBuilderRef builder = test->builder;
  LLVMBasicBlockRef header = uc_loop_block(self->nest, 0);
  LLVMValueRef entry = LLVMGetBasicBlockTerminator(uc_preheader(self->nest));
  LLVMBasicBlockRef preheader = uc_clone_nest(self->nest, self->pool);
  LLVMPositionBuilderBefore(builder, entry);
  for (unsigned i = 0; i < self->count; i++) {
    LLVMValueRef value = hoisted(self, builder, self->loads[i]);
    LLVMReplaceAllUsesWith(*uc_slot(self->pool, preheader, (uintptr_t)self->loads[i]), value);
  }
  for (unsigned i = 0; i < self->count; i++)
    self->loads[i] = witness(self, builder, self->loads[i]);
  test->stand_in =
      LLVMBuildLoad2(builder, LLVMTypeOf(test->passes), uc_address_of(self->loads[0]), "");
  LLVMSetVolatile(test->stand_in, true);
  LLVMBuildCondBr(builder, test->stand_in, preheader, header);
  LLVMInstructionEraseFromParent(entry);
  return *uc_slot(self->pool, preheader, (uintptr_t)header);
}

static void drop_hint(struct uc_function *function, struct uc_loop *loop, void *hint) {
  (void)function;
  uc_drop_hints(loop, *(const char **)hint);
}

bool uc_version_for_reloads(struct uc_function *function, struct uc_loop *nest, const char *hint) {
  struct reloads self = {.function = function, .nest = nest, .pool = uc_pool_new()};
  uc_each_in_nest(function, nest, collect_for_exits, &self);
  UC_EACH_INSTRUCTION(each, nest) {
    if (LLVMIsAStoreInst(each.at))
      collect(&self, uc_address_of(each.at));
  }
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function->ir));
  LLVMTypeRef flag = LLVMInt1TypeInContext(context);
  struct test test = {.reloads = &self,
                      .builder = LLVMCreateBuilderInContext(context),
                      .passes = LLVMConstAllOnes(flag),
                      .word = LLVMInt64TypeInContext(context)};
  LLVMBasicBlockRef original = uc_loop_block(nest, 0), copy = add_copy(&self, &test);
  uc_run_passes(function, SIMPLIFY);

  self.nest = uc_loop_of(function, copy);
  nest = uc_loop_of(function, original);
  test.place = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(test.stand_in));
  LLVMPositionBuilderBefore(test.builder, test.place);
  bool has_test = self.nest && nest && require_all_apart(&test);
  if (has_test)
    uc_each_in_nest(function, nest, drop_hint, (void *)&hint);
  LLVMReplaceAllUsesWith(test.stand_in, has_test ? test.passes : LLVMConstNull(flag));
  LLVMInstructionEraseFromParent(test.stand_in);
  for (unsigned i = 0; i < self.count; i++)
    LLVMInstructionEraseFromParent(self.loads[i]);
  LLVMDisposeBuilder(test.builder);
  uc_pool_free(self.pool);
  uc_run_passes(function, "instsimplify,simplifycfg,loop-mssa(licm)");
  return has_test;
}
