/* Finds neighbouring loops that gain only if all are unrolled. One fills a local array, as with a
 * hash's message schedule, and another reads it while it waits on its own results. Without the
 * array between them, the first one's work is done in the second one's idle cycles. */
#include "passes/analysis/shapes.h"
#include "passes/planner/facts.h"

static bool can_take_part(const struct uc_loop_facts *facts) {
  const struct uc_estimate *estimate = &facts->decision.estimate;
  return facts->is_open && !facts->is_cold && facts->fits && facts->is_whole &&
         facts->trips.exact && !facts->trips.early_exits && !estimate->calls &&
         !facts->is_later_partner && !facts->partner &&
         (facts->is_wanted || !uc_is_set(&facts->site.settings, UC_MIN_SAVINGS_PERCENT));
}

/* With NULL for `array`, finds the first that the loop writes. */
static LLVMValueRef find_array(struct uc_loop *loop, LLVMValueRef array) {
  UC_EACH_INSTRUCTION(each, loop) {
    LLVMValueRef object = uc_address_of(each.at) ? uc_object_of(uc_address_of(each.at)) : NULL;
    if (object &&
        (array ? object == array : LLVMIsAAllocaInst(object) && LLVMIsAStoreInst(each.at)))
      return object;
  }
  return NULL;
}

static bool is_passed_on(LLVMValueRef address) {
  for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAGetElementPtrInst(user)
            ? is_passed_on(user)
            : LLVMIsACallInst(user) && !uc_is_marker(user) && !LLVMIsAMemIntrinsic(user))
      return true;
  }
  return false;
}

static bool are_partners(const struct uc_loop_facts *first, LLVMValueRef array) {
  uint64_t size = 0;
  bool waits = false;
  for (const struct uc_loop_facts *each = first; each; each = each->sibling) {
    if (!find_array(each->loop, array))
      continue;
    size += each->decision.estimate.after;
    if (!can_take_part(each) || size > uc_value(&each->site.settings, UC_MAX_SIZE, 0))
      return false;
    waits |= uc_is_recurrence(each->tree->function, each->loop);
  }
  return waits && !is_passed_on(array);
}

void uc_find_partners(struct uc_loop_facts *first) {
  for (struct uc_loop_facts *filler = first; filler; filler = filler->sibling) {
    if (!filler->decision.estimate.pinned_arrays || !can_take_part(filler))
      continue;
    LLVMValueRef array = find_array(filler->loop, NULL);
    if (!array || !are_partners(first, array))
      continue;
    struct uc_loop_facts *last = NULL;
    for (struct uc_loop_facts *each = first; each; each = each->sibling) {
      if (!find_array(each->loop, array))
        continue;
      each->is_later_partner = last;
      if (last)
        last->partner = each;
      last = each;
    }
  }
}

struct uc_loop_facts *uc_join_partners(struct uc_loop_facts *first) {
  struct uc_loop_facts *joint = UC_NEW(first->tree->pool, struct uc_loop_facts, 1);
  *joint = (struct uc_loop_facts){.tree = first->tree,
                                  .parent = first->parent,
                                  .loop = first->loop,
                                  .site = first->site,
                                  .trips = first->trips,
                                  .joined = first};
  for (; first; first = first->partner)
    joint->time += uc_weight_of(first);
  return joint;
}
