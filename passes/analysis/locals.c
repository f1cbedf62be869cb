/* Follows every use of a local array to learn whether it could live in registers, and whether it
 * is in truth a constant table. */
#include "passes/analysis/locals.h"
#include <llvm-c/Target.h>

/* Larger local tables are not read. */
enum { LARGEST_TABLE = 1 << 16 };

struct survey {
  struct uc_function *function;
  struct uc_loop *nest;
  LLVMValueRef allocation;
  LLVMTargetDataRef layout;
  struct uc_pool *pool;
  struct uc_local facts;
  bool varies; /* Some write is not a constant at a constant place before the nest. */
  char *bytes; /* The contents so far. */
  /* Per byte: whether a store wrote it, which counts as later than a fill. */
  bool *stored;
};

static bool is_inside(const struct survey *survey, LLVMValueRef instruction) {
  return uc_loop_contains(survey->nest, LLVMGetInstructionParent(instruction));
}

static bool constant_place(const struct survey *survey, LLVMValueRef address, int64_t *offset) {
  return uc_split_address(survey->function, address, offset) == survey->allocation;
}

/* Copies `length` bytes of a constant to `to`. A `step` of 0 repeats the first. */
static bool copy_bytes(struct survey *survey, int64_t to, LLVMValueRef source, int64_t from,
                       uint64_t length, int step, bool is_store) {
  if (!source || to < 0 || length > survey->facts.size || to + length > survey->facts.size)
    return false;
  if (!survey->bytes) {
    survey->bytes = UC_NEW(survey->pool, char, survey->facts.size);
    survey->stored = UC_NEW(survey->pool, bool, survey->facts.size);
  }
  LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetTypeContext(LLVMTypeOf(source)));
  for (uint64_t i = 0; i < length; i++) {
    LLVMValueRef value = uc_read_constant(survey->function, source, from + i * step, byte);
    if (!value || !LLVMIsAConstantInt(value))
      return false;
    if (is_store || !survey->stored[to + i])
      survey->bytes[to + i] = (char)LLVMConstIntGetZExtValue(value);
    survey->stored[to + i] |= is_store;
  }
  return true;
}

static bool add_to_contents(struct survey *survey, LLVMValueRef write, LLVMValueRef address) {
  int64_t to, from = 0;
  if (survey->facts.size > LARGEST_TABLE || !constant_place(survey, address, &to) ||
      !uc_precedes(survey->function, write, survey->nest))
    return false;
  if (LLVMIsAStoreInst(write)) {
    LLVMValueRef value = LLVMGetOperand(write, 0);
    uint64_t length = LLVMStoreSizeOfType(survey->layout, LLVMTypeOf(value));
    return copy_bytes(survey, to, LLVMIsAConstant(value), 0, length, 1, true);
  }
  LLVMValueRef source = LLVMGetOperand(write, 1), length = LLVMGetOperand(write, 2);
  bool fills = LLVMIsAMemSetInst(write);
  source = fills ? LLVMIsAConstant(source)
                 : uc_constant_contents(uc_split_address(survey->function, source, &from));
  return LLVMIsAConstantInt(length) &&
         copy_bytes(survey, to, source, from, LLVMConstIntGetZExtValue(length), !fills, false);
}

static void note_access(struct survey *survey, LLVMValueRef access, LLVMValueRef address,
                        bool writes) {
  int64_t offset;
  if (writes && !survey->varies)
    survey->varies = !add_to_contents(survey, access, address);
  if (is_inside(survey, access))
    return;
  survey->facts.used_outside = true;
  survey->facts.pinned |= !constant_place(survey, address, &offset);
}

static void follow(struct survey *survey, LLVMValueRef address) {
  void **seen = uc_slot(survey->pool, address, 0);
  if (*seen)
    return;
  *seen = survey;
  for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAGetElementPtrInst(user) || LLVMIsAPHINode(user) || LLVMIsASelectInst(user))
      follow(survey, user);
    else if (LLVMIsALoadInst(user))
      note_access(survey, user, address, false);
    else if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != address)
      note_access(survey, user, address, true);
    else if (LLVMIsAMemIntrinsic(user))
      note_access(survey, user, address, LLVMGetOperand(user, 0) == address);
    else if (!LLVMIsAICmpInst(user) && !uc_is_marker(user)) {
      survey->facts.pinned = survey->varies = true;
      survey->facts.used_outside |= !is_inside(survey, user);
    }
  }
}

struct uc_local uc_examine_local(struct uc_function *function, struct uc_loop *nest,
                                 LLVMValueRef allocation) {
  LLVMModuleRef module = LLVMGetGlobalParent(function->ir);
  struct survey survey = {.function = function,
                          .nest = nest,
                          .allocation = allocation,
                          .layout = LLVMGetModuleDataLayout(module),
                          .facts.size = uc_allocation_size(allocation)};
  if (!survey.facts.size)
    return (struct uc_local){.used_outside = true, .pinned = true};
  survey.pool = uc_pool_new();
  follow(&survey, allocation);
  if (survey.bytes && !survey.varies)
    survey.facts.contents = LLVMConstStringInContext2(LLVMGetModuleContext(module), survey.bytes,
                                                      survey.facts.size, true);
  uc_pool_free(survey.pool);
  return survey.facts;
}
