/* Walks a nest iteration by iteration, following the branches that constants decide and both sides
 * of the others, and feeds each instruction to the value graph. */
#include "passes/simulate/simulate.h"
#include "passes/analysis/body.h"
#include "passes/simulate/graph.h"

enum {
  /* Instructions visited before every loop is cut short and scaled. */
  WORK_LIMIT = 200000,
  /* A loop in which nothing has simplified after this many iterations is scaled at once. */
  PROBE_ITERATIONS = 18,
  /* So is one that is on its way to this many times max_size. */
  HOPELESS_SIZE = 5,
};

struct instruction {
  LLVMValueRef ir;
  LLVMOpcode opcode;
  unsigned size, operand_count;
  bool is_pure, is_foldable_call, is_used_outside;
  struct instruction **operands;
  struct uc_node *value;
  struct uc_node *incoming; /* For a phi: from the edges taken since its block last ran. */
};

struct block {
  LLVMBasicBlockRef ir;
  struct loop *heads; /* The loop whose header it is. */
  struct block *next; /* In the loop that holds it directly; a header stands for its whole loop. */
  struct instruction *instructions;
  size_t count;
  unsigned size;
  bool reached;
  bool is_decided; /* Constants chose its successor when it last ran. */
};

struct loop {
  struct uc_member *member;
  struct block *header, *first, **last;
  unsigned size;
};

struct simulation {
  struct uc_graph graph;
  struct uc_node **scratch; /* Room for one instruction's operands. */
  unsigned max_iterations;
  uint64_t max_size;
  unsigned waiting;   /* Blocks that are reached and yet to run: control flow is then in doubt. */
  unsigned repeating; /* Enclosing loops that stay. */
  uint64_t work, folded_calls;
  double before, made; /* Sizes of all that was visited, and of the nodes made for it. */
  bool scaled, endless;
};

enum { INSTRUCTION, BLOCK, LOOP };

static void *find(struct simulation *sim, const void *ir, int kind) {
  return *uc_slot(sim->graph.pool, ir, ~(uint64_t)kind);
}

static void *enter(struct simulation *sim, const void *ir, int kind, void *twin) {
  return *uc_slot(sim->graph.pool, ir, ~(uint64_t)kind) = twin;
}

/* Preparation: a twin of each loop, block and instruction, linked for a quick walk. */

static bool tests_counter(struct uc_function *function, LLVMValueRef value) {
  if (!LLVMIsAICmpInst(value))
    return false;
  struct uc_loop *loop = uc_loop_of(function, LLVMGetInstructionParent(value));
  LLVMUseRef use = LLVMGetFirstUse(value);
  if (!loop || !use || LLVMGetNextUse(use) || !LLVMIsABranchInst(LLVMGetUser(use)))
    return false;
  LLVMValueRef branch = LLVMGetUser(use);
  bool exits = uc_loop_contains(loop, LLVMGetSuccessor(branch, 0)) !=
               uc_loop_contains(loop, LLVMGetSuccessor(branch, 1));
  return exits && (uc_is_induction(function, LLVMGetOperand(value, 0)) ||
                   uc_is_induction(function, LLVMGetOperand(value, 1)));
}

/* A phi that takes over another's value in each iteration is a register move in the rolled loop. */
static bool is_move(LLVMValueRef phi) {
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMValueRef source = LLVMGetIncomingValue(phi, i);
    if (source != phi && LLVMIsAPHINode(source) &&
        LLVMGetInstructionParent(source) == LLVMGetInstructionParent(phi))
      return true;
  }
  return false;
}

static unsigned counted_size(struct uc_function *function, LLVMValueRef ir) {
  if (uc_is_induction(function, ir) || tests_counter(function, ir))
    return 0;
  if (LLVMIsAPHINode(ir))
    return is_move(ir);
  if (LLVMIsABranchInst(ir))
    return LLVMIsConditional(ir) && !tests_counter(function, LLVMGetCondition(ir));
  return uc_size_of(function, ir);
}

static void prepare_block(struct simulation *sim, struct block *block) {
  struct uc_graph *graph = &sim->graph;
  for (LLVMValueRef ir = LLVMGetFirstInstruction(block->ir); ir; ir = LLVMGetNextInstruction(ir))
    block->count++;
  struct instruction *twin = block->instructions =
      UC_NEW(graph->pool, struct instruction, block->count);
  for (LLVMValueRef ir = LLVMGetFirstInstruction(block->ir); ir;
       ir = LLVMGetNextInstruction(ir), twin++) {
    twin->ir = ir;
    twin->opcode = LLVMGetInstructionOpcode(ir);
    twin->size = counted_size(graph->function, ir);
    twin->is_pure = !uc_has_effects(ir) && !uc_reads_memory(ir) && twin->opcode != LLVMAlloca;
    twin->is_foldable_call = uc_is_real_call(graph->function, ir) && uc_is_foldable_call(ir);
    twin->is_used_outside = uc_is_used_outside(graph->nest, ir);
    twin->value = uc_unknown(graph, 0, NULL, 0);
    block->size += twin->size;
    enter(sim, ir, INSTRUCTION, twin);
  }
}

static unsigned link_operands(struct simulation *sim, struct instruction *twin) {
  twin->operand_count = LLVMGetNumOperands(twin->ir);
  twin->operands = UC_NEW(sim->graph.pool, struct instruction *, twin->operand_count);
  for (unsigned i = 0; i < twin->operand_count; i++) {
    LLVMValueRef operand = LLVMGetOperand(twin->ir, i);
    twin->operands[i] = find(sim, operand, INSTRUCTION);
    if (!twin->operands[i]) {
      twin->operands[i] = UC_NEW(sim->graph.pool, struct instruction, 1);
      twin->operands[i]->value = uc_given(&sim->graph, operand);
    }
  }
  return twin->operand_count;
}

static void place_block(struct simulation *sim, struct block *block) {
  struct uc_loop *holder = uc_loop_of(sim->graph.function, block->ir);
  for (struct uc_loop *around = holder; find(sim, around, LOOP); around = uc_parent_loop(around))
    ((struct loop *)find(sim, around, LOOP))->size += block->size;
  if (block->ir == uc_loop_block(holder, 0)) {
    block->heads = find(sim, holder, LOOP);
    block->heads->header = block;
    holder = uc_parent_loop(holder);
  }
  struct loop *loop = find(sim, holder, LOOP);
  if (loop) {
    *loop->last = block;
    loop->last = &block->next;
  }
}

static struct loop *prepare(struct simulation *sim, struct uc_member *members) {
  struct uc_pool *pool = sim->graph.pool;
  for (struct uc_member *member = members; member; member = member->next) {
    struct loop *loop = enter(sim, member->loop, LOOP, UC_NEW(pool, struct loop, 1));
    loop->member = member;
    loop->last = &loop->first;
  }
  for (LLVMBasicBlockRef *ir = uc_ordered_blocks(sim->graph.function, members->loop, pool); *ir;
       ir++) {
    struct block *block = enter(sim, *ir, BLOCK, UC_NEW(pool, struct block, 1));
    block->ir = *ir;
    prepare_block(sim, block);
    place_block(sim, block);
  }
  unsigned most_operands = 0;
  UC_EACH_INSTRUCTION(each, members->loop) {
    unsigned count = link_operands(sim, find(sim, each.at, INSTRUCTION));
    most_operands = count > most_operands ? count : most_operands;
  }
  sim->scratch = UC_NEW(pool, struct uc_node *, most_operands);
  return find(sim, members->loop, LOOP);
}

/* The walk. */

static void reach(struct simulation *sim, struct block *block, bool reached) {
  sim->waiting += reached - block->reached;
  block->reached = reached;
}

static void take_edge(struct simulation *sim, LLVMBasicBlockRef from, LLVMBasicBlockRef target) {
  struct block *to = find(sim, target, BLOCK);
  if (!to)
    return;
  reach(sim, to, true);
  for (struct instruction *phi = to->instructions; phi->opcode == LLVMPHI; phi++)
    for (unsigned i = 0; i < phi->operand_count; i++)
      if (LLVMGetIncomingBlock(phi->ir, i) == from) {
        struct uc_node *value = phi->operands[i]->value;
        phi->incoming = phi->incoming ? uc_either(&sim->graph, phi->incoming, value) : value;
        break;
      }
}

/* The one successor that constants leave, or NULL. */
static LLVMBasicBlockRef decided_successor(const struct instruction *end) {
  if (end->opcode == LLVMBr && !LLVMIsConditional(end->ir))
    return LLVMGetSuccessor(end->ir, 0);
  if (end->opcode != LLVMBr && end->opcode != LLVMSwitch)
    return NULL;
  LLVMValueRef condition = end->operands[0]->value->constant;
  if (!condition || !LLVMIsAConstantInt(condition))
    return NULL;
  if (end->opcode == LLVMBr)
    return LLVMGetSuccessor(end->ir, LLVMIsNull(condition));
  return uc_switch_target(end->ir, condition);
}

static struct uc_node *perform(struct simulation *sim, const struct instruction *twin) {
  struct uc_node *effect = uc_unknown(&sim->graph, twin->size, sim->scratch, twin->operand_count);
  effect->object = NULL;
  effect->is_call = uc_is_real_call(sim->graph.function, twin->ir);
  effect->is_effect = uc_has_effects(twin->ir) || LLVMIsATerminatorInst(twin->ir);
  if (uc_reads_memory(twin->ir) || uc_writes_memory(twin->ir))
    uc_disturb(&sim->graph, effect, twin->ir);
  return effect;
}

static void branch(struct simulation *sim, struct block *block, struct instruction *end) {
  LLVMBasicBlockRef only = decided_successor(end);
  block->is_decided = only;
  if (only) {
    take_edge(sim, block->ir, only);
    return;
  }
  end->value = perform(sim, end);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(end->ir); i++)
    take_edge(sim, block->ir, LLVMGetSuccessor(end->ir, i));
}

static struct uc_node *evaluate(struct simulation *sim, struct instruction *twin) {
  struct uc_graph *graph = &sim->graph;
  struct uc_node **operands = sim->scratch;
  if (twin->opcode == LLVMPHI) {
    struct uc_node *value = twin->incoming;
    twin->incoming = NULL;
    return value ? value : twin->value;
  }
  if (twin->is_foldable_call) {
    struct uc_node *value = uc_fold(graph, twin->ir, operands, twin->operand_count);
    sim->folded_calls += value != NULL;
    if (value)
      return value;
  }
  if (twin->is_pure)
    return uc_compute(graph, twin->ir, twin->size, operands, twin->operand_count);
  if (uc_is_marker(twin->ir))
    return twin->value;
  if (!uc_address_of(twin->ir) || LLVMGetVolatile(twin->ir) || LLVMGetOrdering(twin->ir))
    return perform(sim, twin);
  if (twin->opcode == LLVMLoad)
    return uc_load(graph, operands[0], LLVMTypeOf(twin->ir), twin->size);
  uc_store(graph, operands[1], operands[0], LLVMTypeOf(LLVMGetOperand(twin->ir, 0)), twin->size,
           !sim->waiting && !sim->repeating);
  return twin->value;
}

static void run_block(struct simulation *sim, struct block *block) {
  sim->before += block->size;
  block->is_decided = false;
  if (!block->reached)
    return;
  reach(sim, block, false);
  sim->work += block->count;
  struct uc_node *mark = sim->graph.last;
  for (size_t i = 0; i < block->count; i++) {
    struct instruction *twin = &block->instructions[i];
    for (unsigned k = 0; k < twin->operand_count; k++)
      sim->scratch[k] = twin->operands[k]->value;
    if (i + 1 == block->count)
      branch(sim, block, twin);
    else
      twin->value = evaluate(sim, twin);
  }
  for (struct uc_node *node = sim->graph.last; node != mark; node = node->previous)
    sim->made += node->size;
}

static void run_loop(struct simulation *sim, struct loop *loop);

static void run_iteration(struct simulation *sim, struct loop *loop) {
  run_block(sim, loop->header);
  for (struct block *block = loop->first; block; block = block->next)
    if (!block->heads)
      run_block(sim, block);
    else if (block->reached)
      run_loop(sim, block->heads);
    else
      sim->before += block->heads->size;
}

/* Makes the values that the loop carries unknown, and needed. */
static void lose_track(struct simulation *sim, struct loop *loop) {
  for (struct instruction *phi = loop->header->instructions; phi->opcode == LLVMPHI; phi++)
    if (phi->incoming) {
      phi->incoming->is_live = true;
      phi->incoming = uc_unknown(&sim->graph, 0, &phi->incoming, 1);
    }
  uc_forget_memory(&sim->graph);
}

static void leave(struct simulation *sim, struct loop *loop) {
  reach(sim, loop->header, false);
  for (struct instruction *phi = loop->header->instructions; phi->opcode == LLVMPHI; phi++)
    phi->incoming = NULL;
}

/* Leaves a loop before its end: what follows it is reached, with results that are unknown. */
static void cut_short(struct simulation *sim, struct loop *loop) {
  lose_track(sim, loop);
  leave(sim, loop);
  struct uc_loop *ir = loop->member->loop;
  UC_EACH_INSTRUCTION(each, ir) {
    struct instruction *twin = find(sim, each.at, INSTRUCTION);
    twin->value = uc_unknown(&sim->graph, 0, &twin->value, 1);
    for (unsigned i = 0; LLVMIsATerminatorInst(each.at) && i < LLVMGetNumSuccessors(each.at); i++)
      if (!uc_loop_contains(ir, LLVMGetSuccessor(each.at, i)))
        take_edge(sim, LLVMGetInstructionParent(each.at), LLVMGetSuccessor(each.at, i));
  }
}

static void run_staying_loop(struct simulation *sim, struct loop *loop) {
  lose_track(sim, loop);
  sim->repeating++;
  run_iteration(sim, loop);
  sim->repeating--;
  cut_short(sim, loop);
}

/* A moment in the walk, from which on everything can be scaled. */
struct moment {
  struct uc_node *last;
  double before, made, table_loads;
};

static void scale(struct simulation *sim, const struct moment *since, double factor) {
  for (struct uc_node *node = sim->graph.last; node != since->last; node = node->previous)
    node->size *= factor;
  sim->before += (sim->before - since->before) * (factor - 1);
  sim->made += (sim->made - since->made) * (factor - 1);
  sim->graph.table_loads += (sim->graph.table_loads - since->table_loads) * (factor - 1);
  sim->scaled = true;
}

static bool has_decided_exit(const struct loop *loop, const struct block *block) {
  return block->is_decided &&
         uc_leaves(loop->member->loop, block->instructions[block->count - 1].ir);
}

/* Whether constants decided some exit test in the iteration just run. If none, no end is in sight.
 */
static bool may_end(const struct loop *loop) {
  const struct block *block = loop->first;
  while (block && !has_decided_exit(loop, block))
    block = block->next;
  return block || has_decided_exit(loop, loop->header);
}

static bool is_worth_following(const struct simulation *sim, const struct loop *loop,
                               const struct moment *start, unsigned done) {
  if (done >= sim->max_iterations || sim->work > WORK_LIMIT)
    return false;
  if (!loop->member->bound)
    return may_end(loop) &&
           (sim->graph.table_loads > start->table_loads || sim->made - start->made < sim->max_size);
  double made = sim->made - start->made;
  if (made > sim->max_size &&
      made / done * loop->member->bound / HOPELESS_SIZE > (double)sim->max_size)
    return false;
  if (done != PROBE_ITERATIONS)
    return true;
  unsigned promoted, pinned;
  uc_count_arrays(&sim->graph, &promoted, &pinned);
  return promoted || sim->made - start->made < sim->before - start->before;
}

static void run_loop(struct simulation *sim, struct loop *loop) {
  struct uc_member *member = loop->member;
  if (member->stays) {
    run_staying_loop(sim, loop);
    return;
  }
  struct moment start = {sim->graph.last, sim->before, sim->made, sim->graph.table_loads};
  unsigned done = 0;
  bool goes_on;
  do {
    run_iteration(sim, loop);
    goes_on = ++done != member->bound && loop->header->reached;
  } while (goes_on && !sim->endless && is_worth_following(sim, loop, &start, done));

  if (goes_on) {
    sim->endless |= !member->bound;
    scale(sim, &start, (double)member->bound / done);
    done = member->bound;
    cut_short(sim, loop);
  } else if (loop->header->reached) {
    leave(sim, loop);
  }
  member->entries++;
  member->iterations += done;
  if (done > member->most_iterations)
    member->most_iterations = done;
}

/* Scaled sizes of deep nests can pass any integer. */
static uint64_t whole(double value) { return value < 1e15 ? (uint64_t)(value + 0.5) : 1e15; }

static uint64_t most_copies(struct simulation *sim, struct uc_member *members) {
  double most = 1;
  for (struct uc_member *member = members; member; member = member->next) {
    double copies = 1;
    const struct loop *loop;
    for (struct uc_loop *ir = member->loop; (loop = find(sim, ir, LOOP)); ir = uc_parent_loop(ir))
      if (loop->member->entries)
        copies *= loop->member->iterations / loop->member->entries;
    most = copies > most ? copies : most;
  }
  return whole(most);
}

struct uc_estimate uc_simulate(struct uc_function *function, struct uc_member *members,
                               unsigned max_iterations, uint64_t max_size) {
  struct simulation sim = {
      .graph = {.function = function, .nest = members->loop, .pool = uc_pool_new()},
      .max_iterations = max_iterations,
      .max_size = max_size};
  struct loop *nest = prepare(&sim, members);
  for (struct instruction *phi = nest->header->instructions; phi->opcode == LLVMPHI; phi++)
    for (unsigned i = 0; i < phi->operand_count; i++)
      if (!uc_loop_contains(members->loop, LLVMGetIncomingBlock(phi->ir, i)))
        phi->incoming = uc_either(&sim.graph, phi->operands[i]->value,
                                  phi->incoming ? phi->incoming : phi->operands[i]->value);
  reach(&sim, nest->header, true);
  run_loop(&sim, nest);

  struct uc_estimate estimate = {.before = whole(sim.before), .scaled = sim.scaled};
  UC_EACH_INSTRUCTION(each, members->loop) {
    struct instruction *twin = find(&sim, each.at, INSTRUCTION);
    twin->value->is_live |= twin->is_used_outside;
    estimate.rolled += uc_size_of(function, each.at);
  }
  struct uc_tally tally = uc_tally(&sim.graph);
  size_t length;
  estimate.iterations = sim.endless ? 0 : members->most_iterations;
  estimate.copies = most_copies(&sim, members);
  estimate.after = whole(tally.size);
  estimate.loads = tally.loads;
  estimate.table_loads = whole(sim.graph.table_loads);
  estimate.table = sim.graph.first_table ? LLVMGetValueName2(sim.graph.first_table, &length) : NULL;
  estimate.calls = tally.calls;
  estimate.folded_calls = sim.folded_calls;
  uc_count_arrays(&sim.graph, &estimate.promoted_arrays, &estimate.pinned_arrays);
  estimate.computes = tally.computes;
  uc_pool_free(sim.graph.pool);
  return estimate;
}
