/* Analyses a nest from end to end, and follows its data: what can be hoisted, what differs between
 * lanes, and what the lockstep code and the tail each need. */
#include "passes/transform/jam/nest.h"
#include "passes/llvm/lanes.h"
#include <llvm-c/Target.h>

bool uc_jam_refuse(struct uc_jam_nest *nest, enum uc_jam_obstacle obstacle, LLVMValueRef culprit) {
  if (!nest->obstacle) {
    nest->obstacle = obstacle;
    nest->culprit = culprit;
  }
  return false;
}

/* The operand at `index` if the nest computes it, and for a phi if its edge is taken. */
static struct uc_jam_value *operand_of(const struct uc_jam_nest *nest,
                                       const struct uc_jam_value *user, int index) {
  if (LLVMIsAPHINode(user->ir) &&
      !uc_jam_has_edge(nest, LLVMGetIncomingBlock(user->ir, index), user->block->ir))
    return NULL;
  return uc_jam_value(nest, uc_jam_resolve(nest, LLVMGetOperand(user->ir, index)));
}

#define EACH_OPERAND(operand, nest, user)                                                          \
  for (int index = 0; index < LLVMGetNumOperands((user)->ir); index++)                             \
    for (struct uc_jam_value * (operand) = operand_of(nest, user, index); (operand);               \
         (operand) = NULL)

struct passage {
  bool guards_are_known; /* All so far can be tested for the first iteration beforehand. */
  bool follows_store;    /* One whose first address is not the only one that matters. */
};

static bool is_known_in(const struct uc_jam_nest *nest, const struct uc_jam_value *value,
                        unsigned loop) {
  return !value || value->hoisting == UC_HOISTABLE ||
         (value->is_known_at_first && uc_jam_contains(nest, value->block->loop, loop));
}

static void classify(const struct uc_jam_nest *nest, struct uc_jam_value *value,
                     struct passage *passage) {
  LLVMValueRef at = value->ir;
  const struct uc_jam_block *block = value->block;
  value->hoisting = UC_NOT_HOISTABLE;
  if (LLVMIsAPHINode(at)) {
    LLVMValueRef first =
        uc_jam_is_header_phi(nest, value) ? uc_jam_incoming(nest, value, false) : NULL;
    value->is_known_at_first =
        first && is_known_in(nest, uc_jam_value(nest, uc_jam_resolve(nest, first)), block->loop);
    return;
  }
  enum uc_hoisting operands = UC_HOISTABLE;
  bool are_known = true;
  EACH_OPERAND(operand, nest, value) {
    operands = operand->hoisting > operands ? operand->hoisting : operands;
    are_known &= is_known_in(nest, operand, block->loop);
  }
  if (LLVMIsATerminatorInst(at)) {
    value->is_known_at_first = block->only && are_known && passage->guards_are_known;
    passage->guards_are_known &= !block->only || are_known;
  } else if (uc_writes_memory(at) || uc_has_effects(at)) {
    passage->follows_store |= !uc_is_marker(at) && (block->loop || block->in_tail);
  } else if (!uc_reads_memory(at) && uc_can_speculate(at)) {
    value->hoisting = operands;
    value->is_known_at_first = are_known;
  } else if (operands == UC_HOISTABLE && block->is_certain && passage->guards_are_known &&
             (LLVMIsALoadInst(at) || !uc_reads_memory(at))) {
    value->hoisting = passage->follows_store ? UC_UNCONFIRMED : UC_HOISTABLE;
  }
}

static void find_varying(struct uc_jam_nest *nest) {
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    UC_EACH_JAM_VALUE(value, nest) {
      bool varies = !value->block->loop && uc_jam_is_header_phi(nest, value);
      if (LLVMIsALoadInst(value->ir) && value->block->in_region) {
        const struct uc_affine *address = uc_jam_address(nest, value);
        varies = !uc_is_constant(address->step[0], 0) || uc_term_varies(nest, address->base);
      } else {
        EACH_OPERAND(operand, nest, value) { varies |= operand->is_varying; }
      }
      has_changed |= varies && !value->is_varying;
      value->is_varying |= varies;
    }
  }
}

void uc_each_leaf(struct uc_jam_nest *nest, uc_term term,
                  void (*visit)(struct uc_jam_nest *, struct uc_jam_value *, void *), void *data) {
  for (unsigned i = 0; i < term->count; i++) {
    const struct uc_atom *atom = term->summands[i].atom;
    if (atom->left) {
      uc_each_leaf(nest, atom->left, visit, data);
      uc_each_leaf(nest, atom->right, visit, data);
    } else if (atom->leaf && uc_jam_value(nest, atom->leaf)) {
      visit(nest, uc_jam_value(nest, atom->leaf), data);
    }
  }
}

static void note_varying(struct uc_jam_nest *nest, struct uc_jam_value *leaf, void *varies) {
  (void)nest;
  *(bool *)varies |= leaf->is_varying;
}

bool uc_term_varies(struct uc_jam_nest *nest, uc_term term) {
  bool varies = false;
  uc_each_leaf(nest, term, note_varying, &varies);
  return varies;
}

uint64_t uc_access_size(const struct uc_jam_nest *nest, LLVMValueRef access) {
  return LLVMStoreSizeOfType(
      LLVMGetModuleDataLayout(LLVMGetGlobalParent(nest->function->ir)),
      LLVMTypeOf(LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access));
}

const struct uc_affine *uc_jam_address(struct uc_jam_nest *nest, struct uc_jam_value *access) {
  if (!access->address)
    access->address = uc_affine_of(nest, uc_address_of(access->ir), access->block->loop);
  return access->address;
}

static void hoist(struct uc_jam_nest *nest, struct uc_jam_value *value) {
  if (value->is_hoisted)
    return;
  value->is_hoisted = true;
  EACH_OPERAND(operand, nest, value) { hoist(nest, operand); }
}

/* Hoists the loads that the first iteration's value rests on. */
static void hoist_for_first(struct uc_jam_nest *nest, struct uc_jam_value *value) {
  if (value->hoisting != UC_NOT_HOISTABLE)
    hoist(nest, value);
  else
    EACH_OPERAND(operand, nest, value) {
      if (operand < value)
        hoist_for_first(nest, operand);
    }
}

static void need(struct uc_jam_nest *nest, struct uc_jam_value *value, void *unused);

static void need_form(struct uc_jam_nest *nest, const struct uc_affine *form) {
  uc_each_leaf(nest, form->base, need, NULL);
  for (unsigned d = 0; d < nest->loop_count; d++)
    uc_each_leaf(nest, form->step[d], need, NULL);
}

/* For the lockstep code. */
static void need(struct uc_jam_nest *nest, struct uc_jam_value *value, void *unused) {
  if (value->hoisting != UC_NOT_HOISTABLE) {
    hoist(nest, value);
    return;
  }
  if (value->is_live)
    return;
  value->is_live = true;
  if (value->block->in_tail) {
    uc_jam_refuse(nest, UC_JAM_ALIASING, value->ir);
  } else if (!value->block->loop && uc_jam_is_header_phi(nest, value)) {
    if (!value->induction)
      uc_jam_refuse(nest, UC_JAM_DEPENDENCE, NULL);
  } else if (uc_address_of(value->ir)) {
    need_form(nest, uc_jam_address(nest, value));
    if (LLVMIsAStoreInst(value->ir) && operand_of(nest, value, 0))
      need(nest, operand_of(nest, value, 0), unused);
  } else {
    EACH_OPERAND(operand, nest, value) { need(nest, operand, unused); }
  }
}

static void pass(struct uc_jam_nest *nest, struct uc_jam_value *value) {
  value->is_passed = true;
  need(nest, value, NULL);
}

/* The tail computes again what is cheap and does not depend on memory. */
static void need_in_tail(struct uc_jam_nest *nest, struct uc_jam_value *value) {
  const struct uc_jam_block *block = value->block;
  bool is_header_phi = uc_jam_is_header_phi(nest, value);
  if (value->is_in_tail)
    return;
  if (value->is_hoisted || (block->in_region && value->hoisting != UC_NOT_HOISTABLE)) {
    hoist(nest, value);
    return;
  }
  bool is_repeatable = !block->loop && block->is_certain && !LLVMIsALoadInst(value->ir) &&
                       (is_header_phi || !LLVMIsAPHINode(value->ir));
  if (block->in_region && !is_repeatable && !value->is_deferred && !nest->is_ragged) {
    pass(nest, value);
    return;
  }
  value->is_in_tail = true;
  if (is_header_phi && !block->loop && value->induction)
    return;
  EACH_OPERAND(operand, nest, value) { need_in_tail(nest, operand); }
  if (is_header_phi && block->loop && value->induction)
    uc_each_leaf(nest, value->induction->step[block->loop], need, NULL);
  else if (is_header_phi && block->loop)
    pass(nest, value);
}

static void find_needs(struct uc_jam_nest *nest, struct uc_jam_value *value) {
  const struct uc_jam_block *block = value->block;
  LLVMValueRef at = value->ir;
  struct uc_jam_value *resolved = uc_jam_value(nest, uc_jam_resolve(nest, at));
  if (resolved && uc_is_used_outside(nest->loops[0].loop, at))
    need_in_tail(nest, resolved);
  if (resolved != value)
    return;
  if (!LLVMIsATerminatorInst(at)) {
    bool has_effects = uc_has_effects(at) && !uc_is_marker(at);
    if (has_effects && (block->in_tail || value->is_deferred))
      need_in_tail(nest, value);
    else if (has_effects)
      need(nest, value, NULL);
    if (!block->loop && uc_jam_is_header_phi(nest, value) && !value->induction)
      need_in_tail(nest, value);
    return;
  }
  bool is_latch = block->ir == nest->loops[block->loop].latch;
  if (value->is_known_at_first)
    hoist_for_first(nest, value);
  if (block->in_tail ? !is_latch : nest->is_ragged && !block->only)
    need_in_tail(nest, value);
  if (block->in_region && !is_latch && (!block->only || value->is_guard)) {
    need(nest, value, NULL);
    if (value->is_varying && !value->is_guard)
      uc_jam_refuse(nest, UC_JAM_BRANCH, at);
  }
}

static unsigned count_needed(const struct uc_jam_nest *nest) {
  unsigned count = 0;
  UC_EACH_JAM_VALUE(value, nest) { count += value->is_hoisted + value->is_live; }
  return count;
}

/* The checks read values, whose loads may need checks in turn. */
static void find_checks(struct uc_jam_nest *nest) {
  struct uc_check **end = &nest->checks;
  while (*end)
    end = &(*end)->next;
  for (unsigned needed = UINT32_MAX; !nest->obstacle && needed != count_needed(nest);) {
    needed = count_needed(nest);
    *end = NULL;
    nest->late_checks = NULL;
    if (!uc_check_dependences(nest) || !uc_check_wrapping(nest))
      return;
    for (const struct uc_check *check = nest->checks; check; check = check->next)
      uc_each_leaf(nest, check->term, need, NULL);
    for (const struct uc_late_check *check = nest->late_checks; check; check = check->next) {
      const uc_term terms[] = {check->one.low, check->one.high, check->other.low,
                               check->other.high};
      for (unsigned i = 0; i < sizeof terms / sizeof *terms; i++)
        uc_each_leaf(nest, terms[i], need, NULL);
    }
  }
}

/* Only where the region has one store is it plain that nothing else comes between. */
static void find_sources(struct uc_jam_nest *nest) {
  struct uc_jam_value *store = NULL;
  unsigned stores = 0;
  UC_EACH_JAM_VALUE(each, nest) {
    if (each->is_live && LLVMIsAStoreInst(each->ir) && !stores++)
      store = each;
  }
  if (!store || stores > 1 || store->address->base->variance == UC_FROM_BODY)
    return;
  const struct uc_jam_loop *loop = &nest->loops[store->block->loop];
  uc_term step = store->address->step[store->block->loop];
  for (struct uc_jam_value *load = nest->values; load < store; load++)
    if (load->is_live && load->block == store->block && store->block->loop &&
        loop->header == loop->latch && LLVMIsALoadInst(load->ir) && load->is_varying &&
        LLVMTypeOf(load->ir) == LLVMTypeOf(LLVMGetOperand(store->ir, 0)) &&
        !uc_is_constant(step, 0) && uc_has_same_steps(nest, store->address, load->address) &&
        uc_are_equal(store->address->base, uc_add(&nest->algebra, load->address->base, step)))
      load->source = store;
}

static bool is_sized(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) != LLVMScalableVectorTypeKind &&
         LLVMGetTypeKind(type) != LLVMTargetExtTypeKind &&
         LLVMGetTypeKind(type) != LLVMX86_AMXTypeKind &&
         (LLVMGetTypeKind(type) != LLVMPointerTypeKind || !LLVMGetPointerAddressSpace(type));
}

static bool has_plain_types(struct uc_jam_nest *nest) {
  bool is_plain =
      LLVMPointerSize(LLVMGetModuleDataLayout(LLVMGetGlobalParent(nest->function->ir))) ==
      sizeof(int64_t);
  UC_EACH_JAM_VALUE(value, nest) {
    is_plain &= is_sized(LLVMTypeOf(value->ir));
    for (int i = 0; i < LLVMGetNumOperands(value->ir); i++)
      is_plain &= is_sized(LLVMTypeOf(LLVMGetOperand(value->ir, i)));
  }
  return is_plain || uc_jam_refuse(nest, UC_JAM_VOLATILE, NULL);
}

struct uc_jam_nest *uc_analyse_jam(struct uc_function *function, struct uc_loop *loop,
                                   bool is_independent, struct uc_pool *pool) {
  struct uc_jam_nest *nest = UC_NEW(pool, struct uc_jam_nest, 1);
  *nest = (struct uc_jam_nest){
      .function = function, .pool = pool, .algebra.pool = pool, .forms = &nest->forms};
  nest->is_independent = nest->reads_own_stores = is_independent;
  nest->start = uc_variable(&nest->algebra, (struct uc_interval){0, UINT32_MAX});
  nest->last_lane = uc_variable(&nest->algebra, (struct uc_interval){0, UC_JAM_MOST_LANES - 1});
  if (!uc_find_region(nest, loop) || !has_plain_types(nest))
    return nest;
  struct passage passage = {.guards_are_known = true};
  UC_EACH_JAM_VALUE(value, nest) { classify(nest, value, &passage); }
  if (!uc_count_trips(nest))
    return nest;
  find_varying(nest);
  for (unsigned d = 0; d < nest->loop_count; d++)
    need_form(nest, nest->loops[d].backedges);
  UC_EACH_JAM_VALUE(value, nest) {
    if (!uc_jam_is_header_phi(nest, value))
      continue;
    if (!uc_jam_incoming(nest, value, false))
      uc_jam_refuse(nest, UC_JAM_BRANCH, NULL);
    else if ((value->induction = uc_induction_of(nest, value)) && !value->block->loop)
      need_form(nest, value->induction);
  }
  uc_defer_stores(nest);
  UC_EACH_JAM_VALUE(value, nest) { find_needs(nest, value); }
  find_checks(nest);
  if (nest->is_sequenced)
    find_varying(nest);
  UC_EACH_JAM_VALUE(value, nest) {
    value->address = value->unit_address ? value->unit_address : value->address;
  }
  if (!nest->obstacle)
    find_sources(nest);
  return nest;
}
