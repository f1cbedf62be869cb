/* Only a local is taken whose every use is in plain sight: a load or store at a constant offset, or
 * a call of a function that does nothing but load through it. */
#include "passes/transform/copies/descriptors.h"
#include "passes/analysis/body.h"
#include "passes/llvm/cloning.h"
#include "passes/transform/copies/parameters.h"
#include <llvm-c/Target.h>

enum { MOST_STORES = 32, MOST_USES = 200 };

struct local {
  struct uc_function *caller;
  struct uc_pool *pool;
  struct store {
    LLVMValueRef ir;
    int64_t start, end;
  } stores[MOST_STORES]; /* By offset. */
  unsigned count, uses;
};

bool uc_is_table(LLVMValueRef value) {
  return LLVMIsAConstant(value) && LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind &&
         uc_constant_contents(uc_object_of(value));
}

static bool is_only_loaded(LLVMValueRef address) {
  for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAGetElementPtrInst(user) ? !is_only_loaded(user)
                                       : !LLVMIsALoadInst(user) || LLVMGetVolatile(user))
      return false;
  }
  return true;
}

static bool only_loads(struct uc_pool *pool, LLVMValueRef call, LLVMValueRef address) {
  LLVMValueRef callee = uc_copyable_callee(pool, call);
  for (unsigned i = 0; callee && i < (unsigned)LLVMGetNumOperands(call); i++)
    if (LLVMGetOperand(call, i) == address &&
        (i >= LLVMCountParams(callee) || !is_only_loaded(LLVMGetParam(callee, i))))
      return false;
  return callee;
}

static bool add_store(struct local *local, LLVMValueRef ir) {
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(ir, 0));
  struct store store = {.ir = ir};
  if (local->count == MOST_STORES || LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind ||
      !LLVMIsAAllocaInst(uc_split_address(local->caller, uc_address_of(ir), &store.start)))
    return false;
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(local->caller->ir));
  store.end = store.start + (int64_t)LLVMStoreSizeOfType(layout, type);
  unsigned place = local->count++;
  for (; place && local->stores[place - 1].start > store.start; place--)
    local->stores[place] = local->stores[place - 1];
  local->stores[place] = store;
  return true;
}

static bool find_stores(struct local *local, LLVMValueRef address) {
  for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    bool is_plain;
    if (LLVMIsAGetElementPtrInst(user))
      is_plain = find_stores(local, user);
    else if (LLVMIsAStoreInst(user))
      is_plain = LLVMGetOperand(user, 0) != address && add_store(local, user);
    else
      is_plain =
          LLVMIsALoadInst(user) || uc_is_marker(user) || only_loads(local->pool, user, address);
    if (!is_plain || ++local->uses > MOST_USES)
      return false;
  }
  return true;
}

static bool overlap(const struct store *one, const struct store *other) {
  return one->start < other->end && other->start < one->end;
}

/* Where no other store reaches its place, that holds its value or nothing yet. Otherwise it must be
 * the last of them in the call's own block. */
static bool is_seen_by(const struct local *local, const struct store *store, LLVMValueRef call) {
  unsigned rivals = 0;
  for (unsigned i = 0; i < local->count; i++)
    rivals += &local->stores[i] != store && overlap(&local->stores[i], store);
  for (LLVMValueRef at = call; rivals && at; at = LLVMGetPreviousInstruction(at))
    for (unsigned i = 0; LLVMIsAStoreInst(at) && i < local->count; i++)
      if (local->stores[i].ir == at && overlap(&local->stores[i], store))
        return at == store->ir;
  return !rivals;
}

LLVMValueRef uc_constant_fields(struct uc_session *session, struct uc_pool *pool, LLVMValueRef call,
                                unsigned index) {
  LLVMValueRef address = LLVMGetOperand(call, index), fields[2 * MOST_STORES];
  if (!LLVMIsAAllocaInst(address) || !only_loads(pool, call, address))
    return NULL;
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(address));
  struct local local = {
      .caller = uc_open_function(session, LLVMGetBasicBlockParent(LLVMGetInstructionParent(call))),
      .pool = pool};
  unsigned count = 0;
  bool is_plain = find_stores(&local, address);
  for (unsigned i = 0; is_plain && i < local.count; i++) {
    LLVMValueRef value = LLVMGetOperand(local.stores[i].ir, 0);
    if ((LLVMIsAConstantInt(value) || uc_is_table(value)) &&
        is_seen_by(&local, &local.stores[i], call)) {
      fields[count++] = LLVMConstInt(LLVMInt64TypeInContext(context), local.stores[i].start, true);
      fields[count++] = value;
    }
  }
  uc_close_function(local.caller);
  /* A struct of nothing but zeros has no operands, and is of no use. */
  return count ? LLVMIsAConstantStruct(LLVMConstStructInContext(context, fields, count, false))
               : NULL;
}

static void bind_loads(struct uc_function *function, LLVMValueRef parameter, LLVMValueRef address,
                       LLVMValueRef fields) {
  int64_t offset;
  if (uc_split_address(function, address, &offset) != parameter)
    return;
  for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAGetElementPtrInst(user))
      bind_loads(function, parameter, user, fields);
    for (int i = 0; LLVMIsALoadInst(user) && i < LLVMGetNumOperands(fields); i += 2)
      if (LLVMConstIntGetSExtValue(LLVMGetOperand(fields, i)) == offset &&
          LLVMTypeOf(LLVMGetOperand(fields, i + 1)) == LLVMTypeOf(user))
        LLVMReplaceAllUsesWith(user, LLVMGetOperand(fields, i + 1));
  }
}

void uc_bind_fields(struct uc_function *function, LLVMValueRef parameter, LLVMValueRef fields) {
  bind_loads(function, parameter, parameter, fields);
}
