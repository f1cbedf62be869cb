/* Divides the outer loop's body into the region and the tail. A branch that only skips an inner
 * loop is a guard: it is assumed to enter the loop, and checked before each block. */
#include "passes/llvm/lanes.h"
#include "passes/transform/jam/nest.h"

enum { MOST_INSTRUCTIONS = 600 };

struct uc_jam_block *uc_jam_block(const struct uc_jam_nest *nest, LLVMBasicBlockRef block) {
  return *uc_slot(nest->pool, nest, (uintptr_t)block);
}

struct uc_jam_value *uc_jam_value(const struct uc_jam_nest *nest, LLVMValueRef value) {
  return *uc_slot(nest->pool, nest->values, (uintptr_t)value);
}

const struct uc_jam_block *uc_jam_first_of_tail(const struct uc_jam_nest *nest) {
  return uc_jam_block(nest, nest->loops[uc_jam_block(nest, nest->region_end)->loop].exit);
}

bool uc_jam_contains(const struct uc_jam_nest *nest, unsigned outer, unsigned inner) {
  while (inner && inner != outer)
    inner = nest->loops[inner].parent;
  return inner == outer;
}

bool uc_jam_is_header_phi(const struct uc_jam_nest *nest, const struct uc_jam_value *value) {
  return LLVMIsAPHINode(value->ir) && value->block->ir == nest->loops[value->block->loop].header;
}

bool uc_jam_has_edge(const struct uc_jam_nest *nest, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  const struct uc_jam_block *block = uc_jam_block(nest, from);
  return !block || ((block->in_region || block->in_tail) && (!block->only || block->only == to));
}

static LLVMValueRef sole_incoming(const struct uc_jam_nest *nest, const struct uc_jam_value *phi,
                                  LLVMBasicBlockRef latch, bool from_latch) {
  LLVMValueRef sole = NULL;
  for (unsigned i = 0; i < LLVMCountIncoming(phi->ir); i++) {
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi->ir, i);
    if ((from == latch) != from_latch || !uc_jam_has_edge(nest, from, phi->block->ir))
      continue;
    if (sole && sole != LLVMGetIncomingValue(phi->ir, i))
      return NULL;
    sole = LLVMGetIncomingValue(phi->ir, i);
  }
  return sole;
}

LLVMValueRef uc_jam_incoming(const struct uc_jam_nest *nest, const struct uc_jam_value *phi,
                             bool is_next) {
  return sole_incoming(nest, phi, nest->loops[phi->block->loop].latch, is_next);
}

LLVMValueRef uc_jam_resolve(const struct uc_jam_nest *nest, LLVMValueRef value) {
  const struct uc_jam_value *phi = LLVMIsAPHINode(value) ? uc_jam_value(nest, value) : NULL;
  LLVMValueRef sole = phi ? sole_incoming(nest, phi, NULL, false) : NULL;
  return sole && sole != value ? uc_jam_resolve(nest, sole) : value;
}

/* Takes in a loop whose only way out is a test at its end. */
static bool add_loop(struct uc_jam_nest *nest, struct uc_loop *loop, unsigned parent) {
  if (nest->loop_count == UC_JAM_MOST_LOOPS)
    return uc_jam_refuse(nest, UC_JAM_TOO_LARGE, NULL);
  struct uc_jam_loop *added = &nest->loops[nest->loop_count++];
  *added = (struct uc_jam_loop){.loop = loop, .parent = parent, .header = uc_loop_block(loop, 0)};
  added->trips = uc_trips_of(nest->function, loop);
  LLVMBasicBlockRef block;
  for (size_t i = 0; (block = uc_loop_block(loop, i)); i++) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    if (!LLVMIsABranchInst(end) && !LLVMIsASwitchInst(end))
      return uc_jam_refuse(nest, LLVMIsAInvokeInst(end) ? UC_JAM_CALL : UC_JAM_BRANCH, end);
    if (!uc_leaves(loop, end))
      continue;
    bool first_stays = LLVMGetSuccessor(end, 0) == added->header;
    if (added->latch || !LLVMIsABranchInst(end) ||
        !(first_stays || LLVMGetSuccessor(end, 1) == added->header))
      return uc_jam_refuse(nest, UC_JAM_EXIT, end);
    added->latch = block;
    added->exit = LLVMGetSuccessor(end, first_stays);
  }
  return added->latch || uc_jam_refuse(nest, UC_JAM_EXIT, NULL);
}

static bool is_header(const struct uc_jam_nest *nest, LLVMBasicBlockRef block) {
  struct uc_loop *loop = uc_loop_of(nest->function, block);
  return loop && uc_loop_block(loop, 0) == block;
}

/* The successor at `index` if it comes later in the body, else NULL. */
static struct uc_jam_block *forward(const struct uc_jam_nest *nest,
                                    const struct uc_jam_block *block, unsigned index) {
  struct uc_jam_block *next =
      uc_jam_block(nest, LLVMGetSuccessor(LLVMGetBasicBlockTerminator(block->ir), index));
  return next && next > block ? next : NULL;
}

static unsigned successor_count(const struct uc_jam_block *block) {
  return LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block->ir));
}

/* Lists the blocks, and finds which inner loops each leads to. */
static bool list_blocks(struct uc_jam_nest *nest, struct uc_loop *loop) {
  LLVMBasicBlockRef *order = uc_ordered_blocks(nest->function, loop, nest->pool);
  while (order[nest->block_count])
    nest->block_count++;
  nest->blocks = UC_NEW(nest->pool, struct uc_jam_block, nest->block_count);
  unsigned headers = 0;
  for (unsigned i = nest->block_count; i--;) {
    struct uc_jam_block *block = &nest->blocks[i];
    block->ir = order[i];
    *uc_slot(nest->pool, nest, (uintptr_t)order[i]) = block;
    if (i && is_header(nest, order[i]))
      block->reach = 1U << headers++;
    if (headers > 2 * UC_JAM_MOST_LOOPS)
      return uc_jam_refuse(nest, UC_JAM_TOO_LARGE, NULL);
    for (unsigned k = 0; k < successor_count(block); k++) {
      LLVMBasicBlockRef to = LLVMGetSuccessor(LLVMGetBasicBlockTerminator(order[i]), k);
      if (forward(nest, block, k))
        block->reach |= forward(nest, block, k)->reach;
      else if (uc_loop_contains(loop, to) &&
               !(is_header(nest, to) && uc_dominates(nest->function, to, order[i])))
        return uc_jam_refuse(nest, UC_JAM_BRANCH, NULL); /* A cycle that is no loop. */
    }
  }
  return true;
}

/* Whether another inner loop follows with no branch between. */
static bool runs_into_loop(const struct uc_jam_nest *nest, const struct uc_jam_block *block) {
  while (block && !is_header(nest, block->ir))
    block = successor_count(block) == 1 ? forward(nest, block, 0) : NULL;
  return block;
}

static bool find_guard(struct uc_jam_nest *nest, struct uc_jam_block *block) {
  LLVMValueRef end = LLVMGetBasicBlockTerminator(block->ir);
  if (!LLVMIsABranchInst(end))
    return uc_jam_refuse(nest, UC_JAM_BRANCH, end);
  if (successor_count(block) == 1 || block->ir == nest->loops[block->loop].latch)
    return true;
  const struct uc_jam_block *one = forward(nest, block, 0), *other = forward(nest, block, 1);
  if (!one || !other)
    return uc_jam_refuse(nest, UC_JAM_BRANCH, end);
  if (one->reach == other->reach)
    return true;
  unsigned both = one->reach | other->reach;
  if (!block->is_certain || (both != one->reach && both != other->reach))
    return uc_jam_refuse(nest, UC_JAM_BRANCH, end);
  block->only = both == one->reach ? one->ir : other->ir;
  return true;
}

static bool enter_loop(struct uc_jam_nest *nest, struct uc_jam_block *block) {
  struct uc_loop *loop = uc_loop_of(nest->function, block->ir);
  bool is_new = block != nest->blocks && is_header(nest, block->ir);
  struct uc_loop *known = is_new ? uc_parent_loop(loop) : loop;
  while (block->loop < nest->loop_count && nest->loops[block->loop].loop != known)
    block->loop++;
  if (block->loop == nest->loop_count || (is_new && !block->is_certain))
    return uc_jam_refuse(nest, UC_JAM_BRANCH, NULL);
  if (is_new && !add_loop(nest, loop, block->loop))
    return false;
  block->loop = is_new ? nest->loop_count - 1 : block->loop;
  return true;
}

/* Follows the body in program order. A block is certain if no edge has jumped past it. */
static bool walk(struct uc_jam_nest *nest) {
  struct uc_jam_block *furthest = nest->blocks;
  furthest->in_region = true;
  for (struct uc_jam_block *block = furthest; block < nest->blocks + nest->block_count; block++) {
    if (!block->in_region && !block->in_tail)
      continue;
    block->is_certain = block == furthest;
    if (block->in_region && !(enter_loop(nest, block) && find_guard(nest, block)))
      return false;
    const struct uc_jam_loop *loop = &nest->loops[block->loop];
    bool ends_region = block->loop && !loop->parent && block->ir == loop->latch &&
                       !runs_into_loop(nest, uc_jam_block(nest, loop->exit));
    if (ends_region)
      nest->region_end = block->ir;
    if (block->in_tail && is_header(nest, block->ir) &&
        !uc_trips_of(nest->function, uc_loop_of(nest->function, block->ir)).countable)
      return uc_jam_refuse(nest, UC_JAM_BOUND, LLVMGetBasicBlockTerminator(block->ir));
    for (unsigned i = 0; i < successor_count(block); i++) {
      struct uc_jam_block *next = forward(nest, block, i);
      if (!next || (block->only && block->only != next->ir))
        continue;
      *(block->in_tail || ends_region ? &next->in_tail : &next->in_region) = true;
      if ((next->in_tail && next->in_region) || (ends_region && is_header(nest, next->ir)))
        return uc_jam_refuse(nest, UC_JAM_BRANCH, NULL);
      furthest = next > furthest ? next : furthest;
    }
  }
  return (nest->region_end && uc_jam_block(nest, nest->loops[0].latch)->in_tail) ||
         uc_jam_refuse(nest, UC_JAM_BRANCH, NULL);
}

static bool is_lifetime_marker(LLVMValueRef marker) {
  return LLVMIsAAllocaInst(LLVMGetOperand(marker, LLVMGetNumArgOperands(marker) - 1));
}

/* The region may only load, store and compute. The tail may do more, if it is sure to go on. */
static bool is_allowed(struct uc_jam_nest *nest, const struct uc_jam_value *value) {
  LLVMValueRef at = value->ir;
  if (LLVMIsATerminatorInst(at))
    return true;
  if (uc_is_marker(at))
    return !value->block->in_region || !LLVMGetNumArgOperands(at) || !is_lifetime_marker(at) ||
           uc_jam_refuse(nest, UC_JAM_DEPENDENCE, at);
  enum uc_jam_obstacle kind = LLVMIsACallInst(at) ? UC_JAM_CALL : UC_JAM_VOLATILE;
  if (!uc_is_ordinary(at))
    return uc_jam_refuse(nest, kind, at);
  return value->block->in_tail || uc_address_of(at) ||
         !(uc_reads_memory(at) || uc_has_effects(at)) || uc_jam_refuse(nest, kind, at);
}

static bool list_values(struct uc_jam_nest *nest) {
  unsigned count = 0;
  UC_EACH_INSTRUCTION(each, nest->loops[0].loop) { count++; }
  if (count > MOST_INSTRUCTIONS)
    return uc_jam_refuse(nest, UC_JAM_TOO_LARGE, NULL);
  nest->values = UC_NEW(nest->pool, struct uc_jam_value, count);
  for (struct uc_jam_block *block = nest->blocks; block < nest->blocks + nest->block_count; block++)
    for (LLVMValueRef at = LLVMGetFirstInstruction(block->ir);
         at && (block->in_region || block->in_tail); at = LLVMGetNextInstruction(at)) {
      struct uc_jam_value *value = &nest->values[nest->value_count++];
      *value = (struct uc_jam_value){.ir = at, .block = block, .position = nest->value_count};
      *uc_slot(nest->pool, nest->values, (uintptr_t)at) = value;
      if (!is_allowed(nest, value))
        return false;
    }
  return true;
}

bool uc_find_region(struct uc_jam_nest *nest, struct uc_loop *loop) {
  if (!uc_can_copy(loop))
    return uc_jam_refuse(nest, UC_JAM_BRANCH, NULL);
  return add_loop(nest, loop, 0) && list_blocks(nest, loop) && walk(nest) && list_values(nest);
}
