#include "passes/planner/scene.h"
#include "passes/hints.h"

enum {
  /* Instructions up to which a function may be tried whole. */
  LARGEST_FUNCTION = 1500,
  /* Stores that could be a vector's worth. */
  MANY_STORES = 8,
};

/* Where trip counts come from tables, the simulation knows their mean. */
static const struct uc_plan *known_trips(struct uc_pool *pool, const struct uc_plan *plan,
                                         const struct uc_candidate *candidate) {
  if (candidate->doubt == UC_DOUBT_SHORT)
    return uc_extend(pool, plan, candidate->loop, UC_HINT_ASSUMED_TRIPS, candidate->span / 2 + 1);
  if (candidate->decision.estimate.iterations) {
    for (const struct uc_member *member = candidate->members; member; member = member->next)
      if (member->entries && !member->bound)
        plan = uc_extend(pool, plan, member->loop, UC_HINT_ASSUMED_TRIPS,
                         (unsigned)(member->iterations / member->entries + 0.5));
    return plan;
  }
  for (const struct uc_candidate *child = candidate->children; child; child = child->sibling)
    plan = known_trips(pool, plan, child);
  return plan;
}

/* Unrolled, a loop merges with the code around it. That code changes too if a local array becomes
 * registers, or if it stores many values where the loop reads or writes. */
static bool needs_whole_function(struct uc_function *function, const struct uc_candidate *nest,
                                 struct uc_pool *pool) {
  if (!nest->is_wanted || uc_parent_loop(nest->loop) || uc_child_loop(function, NULL, 1))
    return false;
  UC_EACH_INSTRUCTION(each, nest->loop) {
    if (uc_address_of(each.at))
      *uc_slot(pool, nest, (uintptr_t)uc_object_of(uc_address_of(each.at))) = each.at;
  }
  size_t size = 0, stores = 0;
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function->ir); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
      size += !uc_is_marker(at);
      stores += LLVMIsAStoreInst(at) && !uc_is_inside(nest->loop, at) &&
                *uc_slot(pool, nest, (uintptr_t)uc_object_of(uc_address_of(at)));
    }
  return size <= LARGEST_FUNCTION &&
         (nest->decision.estimate.promoted_arrays || stores >= MANY_STORES);
}

struct uc_contest uc_contest_for(struct uc_function *function, const struct uc_candidate *nest,
                                 enum uc_aim aim, struct uc_pool *pool) {
  return (struct uc_contest){.function = function,
                             .nest = needs_whole_function(function, nest, pool) ? NULL : nest->loop,
                             .point = UC_LATE,
                             .aim = aim,
                             .prominence = nest->prominence,
                             .pool = pool,
                             .given = known_trips(pool, NULL, nest)};
}
