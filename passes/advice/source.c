/* Each question is put to analyses of its own, so that the answers leave no trace in the code. */
#include "passes/advice/source.h"
#include "passes/hints.h"
#include "passes/llvm/cloning.h"
#include "passes/remarks/verdicts.h"
#include "passes/transform/complete_unroll.h"
#include "passes/transform/copies/guesses.h"

enum {
  /* Of one loop, and the steps from a table's address to a load. */
  MOST_TABLES = 4,
  LONGEST_ADDRESS = 6,
};

struct tables {
  LLVMValueRef at[MOST_TABLES];
  unsigned count;
};

static bool is_only_read(LLVMValueRef address, unsigned depth) {
  for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    bool is_step = LLVMIsAGetElementPtrInst(user) || LLVMIsAConstantExpr(user);
    if (is_step ? !depth || !is_only_read(user, depth - 1)
                : !LLVMIsALoadInst(user) || LLVMGetVolatile(user))
      return false;
  }
  return true;
}

/* LLVM finds that out by itself for a static table, but another file might write to an exported
 * one. A table of zeros is surely filled somewhere. */
static bool lacks_const(LLVMValueRef object) {
  LLVMValueRef contents = LLVMIsAGlobalVariable(object) ? LLVMGetInitializer(object) : NULL;
  return contents && !LLVMIsGlobalConstant(object) && !LLVMIsNull(contents) &&
         LLVMGetTypeKind(LLVMTypeOf(contents)) != LLVMPointerTypeKind &&
         is_only_read(object, LONGEST_ADDRESS);
}

static struct tables writable_tables(struct uc_loop *loop) {
  struct tables tables = {0};
  UC_EACH_INSTRUCTION(each, loop) {
    if (!LLVMIsALoadInst(each.at) || tables.count == MOST_TABLES)
      continue;
    LLVMValueRef object = uc_object_of(uc_address_of(each.at));
    unsigned known = 0;
    while (known < tables.count && tables.at[known] != object)
      known++;
    if (known == tables.count && lacks_const(object))
      tables.at[tables.count++] = object;
  }
  return tables;
}

static void set_constant(const struct tables *tables, bool is_constant) {
  for (unsigned i = 0; i < tables->count; i++)
    LLVMSetGlobalConstant(tables->at[i], is_constant);
}

static bool advise_const(struct uc_function *function, const struct uc_loop_facts *before,
                         struct uc_decision *advice) {
  struct tables tables = before->trips.exact ? writable_tables(before->loop) : (struct tables){0};
  if (!tables.count)
    return false;
  set_constant(&tables, true);
  struct uc_loop_tree tree = {.function = function, .pool = uc_pool_new()};
  uc_gather_quietly(&tree);
  struct uc_loop_facts *after = uc_facts_of(&tree, before->loop);
  if (after->is_wanted &&
      after->decision.estimate.table_loads > before->decision.estimate.table_loads)
    advice->remedy_speedup = uc_speedup_if_unrolled(after, &after->site.settings);
  uc_pool_free(tree.pool);
  set_constant(&tables, false);
  size_t length;
  advice->change = UC_MAKE_CONST;
  advice->table = LLVMGetValueName2(tables.at[0], &length);
  advice->remedy_value = tables.count;
  return advice->remedy_speedup;
}

static bool advise_trips(struct uc_function *function, const struct uc_loop_facts *facts,
                         struct uc_decision *advice) {
  if (facts->trips.exact || facts->site.version || uc_is_set(&facts->site.settings, UC_TRIPS))
    return false;
  struct uc_usual usual = uc_suppose_trips(function, facts->loop, &facts->site);
  *advice = (struct uc_decision){
      .change = UC_LIST_TRIPS, .remedy_value = usual.trips, .remedy_speedup = usual.gain.speedup};
  return usual.trips;
}

void uc_advise_on_source(const struct uc_loop_facts *facts) {
  if (!facts->is_open || facts->is_cold || facts->tree->only_for_arrays ||
      uc_hint(facts->loop, UC_HINT_SETTLED, 0))
    return;
  struct uc_function *real = facts->tree->function;
  struct uc_function *aside = uc_open_function(real->session, real->ir);
  struct uc_decision advice = {0};
  if (advise_const(aside, facts, &advice) || advise_trips(aside, facts, &advice))
    uc_record_opinion(real, &facts->site, UC_AS_ADVICE, &advice);
  uc_close_function(aside);
}
