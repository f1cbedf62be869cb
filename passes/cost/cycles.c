/* Times machine code on a simple out-of-order core. Instructions enter in order, as fast as the
 * busiest port of their loop allows; each finishes a latency after its operands, which may come
 * from a pending store; and no more than a window of them is in flight. A loop runs until its pace
 * is steady, and the rest is extrapolated. */
#include "passes/cost/cycles.h"
#include "passes/bridge.h"
#include <math.h>

enum {
  /* Micro-ops in flight. Schedulers fill before reorder buffers do. An in-order core gets the
     least. */
  SMALLEST_WINDOW = 16,
  LARGEST_WINDOW = 128,
  /* Instructions past which a body streams from the decoders, not from a micro-op cache. */
  DECODED_CACHE = 2500,
  FETCH_BYTES_PER_CYCLE = 16,
  /* Stores that a load may still have to wait for. */
  STORE_BUFFER = 32,
  /* From a store's retirement until a load can have its bytes from the cache. */
  COMMIT_CYCLES = 6,
  PLAIN_ACCESS_MICRO_OPS = 2,
  /* What makes a microcoded gather or scatter take about a cycle per lane. */
  MICRO_OPS_PER_LANE = 14,
  /* What the callee is assumed to take. */
  CALL_CYCLES = 30,
  /* Instructions stepped through before loops get just two iterations each. */
  WORK_LIMIT = 400000,
};

/* Mispredictions of a branch that goes either way, averaged over its runs. */
static const double DOUBTFUL_BRANCH_CYCLES = 1.5;
static const double DOUBTFUL_ODDS = 0.2;
/* Real cores schedule imperfectly, so work still costs this share where latency hides it. */
static const double HIDDEN_WORK_SHARE = 0.1;
/* Blocks and loops that run more rarely than this are not stepped through. */
static const double RARE = 0.03;

struct store {
  unsigned base;
  int64_t from, to;
  double forwards, commits;
};

struct core {
  const struct uc_machine_code *code;
  size_t bytes;
  struct store stores[STORE_BUFFER]; /* A ring. */
  size_t store_count;
  int64_t *iteration; /* For each loop: which one is running. */
  double *ready;      /* When each location's value is. */
  double *in_flight;  /* A ring: when each of the last micro-ops retires. */
  size_t window, next;
  double *pace;      /* For each loop: cycles per micro-op of its own blocks. */
  double *micro_ops; /* And how many an iteration has. */
  double issued, retired;
  double skipped; /* Cycles that were extrapolated. */
  size_t work;
};

static double trips_of(const struct uc_machine_code *code, size_t loop) {
  const struct uc_machine_loop *facts = &code->loops[loop];
  return facts->entries > 0 ? fmax(1, code->blocks[facts->header].frequency / facts->entries) : 1;
}

/* How often something happens per iteration of a loop. */
static double share(const struct uc_machine_code *code, size_t loop, double frequency) {
  double iterations = code->blocks[code->loops[loop].header].frequency;
  return iterations > 0 ? fmin(1, frequency / iterations) : 0;
}

/* Some models describe a gather or scatter as one plain access, where the core runs microcode. */
static unsigned micro_ops_of(const struct uc_instruction *instruction) {
  if (instruction->lanes && instruction->micro_ops <= PLAIN_ACCESS_MICRO_OPS)
    return instruction->lanes * MICRO_OPS_PER_LANE;
  return instruction->micro_ops ? instruction->micro_ops : 1;
}

/* Out-of-order cores have long renamed registers instead of copying them, whatever a model says. */
static bool is_renamed(const struct core *core, const struct uc_instruction *instruction) {
  return instruction->is_move && core->code->window;
}

static void set_pace(struct core *core, size_t loop, struct uc_pool *pool) {
  const struct uc_machine_code *code = core->code;
  double *busy = UC_NEW(pool, double, code->port_count);
  double micro_ops = 0, instructions = 0, busiest = 0;
  size_t footprint = 0, total = 0;
  for (size_t i = 0; i < code->block_count; i++) {
    const struct uc_machine_block *block = &code->blocks[i];
    total += block->instruction_count;
    if (block->loop != loop)
      continue;
    double weight = share(code, loop, block->frequency);
    footprint += weight > RARE ? block->instruction_count : 0;
    instructions += weight * block->instruction_count;
    for (size_t k = 0; k < block->instruction_count; k++) {
      const struct uc_instruction *instruction = &block->instructions[k];
      micro_ops += weight * micro_ops_of(instruction);
      for (size_t p = 0; p < instruction->port_count && !is_renamed(core, instruction); p++) {
        const struct uc_port_use *use = &instruction->ports[p];
        busiest = fmax(busiest, busy[use->port] += weight * use->cycles);
      }
    }
  }
  /* A load that is part of an instruction shares its issue slot, but not its port. */
  double cycles = fmax(busiest, (micro_ops + instructions) / 2 / code->issue_width);
  if (footprint > DECODED_CACHE)
    cycles = fmax(cycles, instructions * core->bytes / total / FETCH_BYTES_PER_CYCLE);
  core->micro_ops[loop] = fmax(micro_ops, 1);
  core->pace[loop] = cycles / core->micro_ops[loop];
}

static struct store place_of(const struct core *core, const struct uc_access *access) {
  uint64_t from = access->offset;
  for (size_t i = 0; i < sizeof access->steps / sizeof *access->steps; i++)
    from += (uint64_t)access->steps[i].stride * core->iteration[access->steps[i].loop];
  return (struct store){
      .base = access->base, .from = (int64_t)from, .to = (int64_t)(from + access->size)};
}

/* A load takes its bytes from a pending store only if that holds them all. Otherwise it waits until
 * the store has reached the cache. */
static double when_loadable(const struct core *core, const struct uc_access *access) {
  struct store load = place_of(core, access);
  for (size_t age = 1; age <= STORE_BUFFER && age <= core->store_count; age++) {
    const struct store *store = &core->stores[(core->store_count - age) % STORE_BUFFER];
    if (store->base == load.base && store->from < load.to && load.from < store->to)
      return store->from <= load.from && load.to <= store->to ? store->forwards : store->commits;
  }
  return 0;
}

static void execute(struct core *core, const struct uc_instruction *instruction, double pace,
                    double weight) {
  unsigned micro_ops = micro_ops_of(instruction);
  core->issued = fmax(core->issued, core->in_flight[core->next]) + weight * pace * micro_ops;
  double start = core->issued;
  for (size_t i = 0; i < instruction->read_count; i++)
    start = fmax(start, core->ready[instruction->reads[i].location] -
                            weight * instruction->reads[i].delay);
  bool is_usual = weight > 1 - DOUBTFUL_ODDS;
  if (instruction->load.size && is_usual)
    start = fmax(start, when_loadable(core, &instruction->load));
  if (instruction->is_call)
    start = core->issued += weight * CALL_CYCLES;
  double finish = start + (is_renamed(core, instruction) ? 0 : weight * instruction->latency);
  for (size_t i = 0; i < instruction->write_count; i++) {
    double *ready = &core->ready[instruction->writes[i]];
    *ready = is_usual ? finish : fmax(*ready, finish);
  }
  core->retired = fmax(core->retired, finish);
  if (instruction->store.size && is_usual) {
    struct store *store = &core->stores[core->store_count++ % STORE_BUFFER];
    *store = place_of(core, &instruction->store);
    /* A plain store has its value from the start. */
    store->forwards = instruction->load.size ? finish - 1 : start;
    store->commits = core->retired + COMMIT_CYCLES;
  }
  for (unsigned i = 0; i < micro_ops; i++) {
    core->in_flight[core->next] = core->retired;
    core->next = (core->next + 1) % core->window;
  }
}

static void run_block(struct core *core, const struct uc_machine_block *block, double weight) {
  double pace = core->pace[block->loop];
  for (size_t i = 0; i < block->instruction_count; i++) {
    const struct uc_instruction *instruction = &block->instructions[i];
    double work = weight * pace * micro_ops_of(instruction);
    core->skipped += weight > RARE ? HIDDEN_WORK_SHARE * work : work;
    if (weight > RARE)
      execute(core, instruction, pace, weight);
  }
  core->work += block->instruction_count;
}

static double now(const struct core *core) { return core->retired + core->skipped; }

static void run_loop(struct core *core, size_t loop, double trips);

static void run_iteration(struct core *core, size_t loop) {
  const struct uc_machine_code *code = core->code;
  for (size_t i = code->loops[loop].header; i < code->block_count; i++) {
    const struct uc_machine_block *block = &code->blocks[i];
    const struct uc_machine_loop *inner = &code->loops[block->loop];
    if (block->loop == loop) {
      run_block(core, block, share(code, loop, block->frequency));
    } else if (inner->header == i && inner->parent == loop && block->loop) {
      double weight = share(code, loop, inner->entries), start = now(core);
      run_loop(core, block->loop, trips_of(code, block->loop));
      core->skipped -= (1 - weight) * (now(core) - start);
    }
  }
}

static void run_loop(struct core *core, size_t loop, double trips) {
  /* Enough iterations to fill the window, and as many again to measure. */
  double enough = 2 * ceil(core->window / core->micro_ops[loop]) + 2;
  unsigned count = core->work > WORK_LIMIT ? 2 : enough;
  if (trips < count)
    count = round(trips);
  unsigned warm_up = count / 2;
  double steady_from = now(core);
  for (unsigned i = 0; i < count; i++) {
    if (i == warm_up)
      steady_from = now(core);
    core->iteration[loop] = i;
    run_iteration(core, loop);
  }
  core->skipped += (trips - count) * (now(core) - steady_from) / (count - warm_up);
}

static double cycles_on_one(const struct uc_machine_code *code, size_t bytes) {
  struct uc_pool *pool = uc_pool_new();
  struct core core = {.code = code,
                      .bytes = bytes,
                      .window = fmin(fmax(code->window, SMALLEST_WINDOW), LARGEST_WINDOW),
                      .iteration = UC_NEW(pool, int64_t, code->loop_count),
                      .ready = UC_NEW(pool, double, code->location_count),
                      .in_flight = UC_NEW(pool, double, LARGEST_WINDOW),
                      .pace = UC_NEW(pool, double, code->loop_count),
                      .micro_ops = UC_NEW(pool, double, code->loop_count)};
  for (size_t loop = 0; loop < code->loop_count; loop++)
    set_pace(&core, loop, pool);
  /* The caller may wait for the result or overlap it with the next call: take the mean. */
  run_iteration(&core, 0);
  for (size_t i = 0; i < code->location_count; i++)
    core.ready[i] = 0;
  core.store_count = 0;
  run_iteration(&core, 0);
  double cycles = now(&core) / 2;
  uc_pool_free(pool);
  return cycles;
}

double uc_cycles(const struct uc_machine_code *code) {
  double product = 1, processors = 0;
  for (size_t bytes = code->bytes; code; code = code->elsewhere, processors++)
    product *= cycles_on_one(code, bytes);
  return pow(product, 1 / processors);
}

double uc_misprediction_cycles(const struct uc_machine_code *code) {
  double cycles = 0;
  for (size_t i = 0; i < code->block_count; i++) {
    const struct uc_machine_block *block = &code->blocks[i];
    if (block->least_edge < 1 && block->least_edge > DOUBTFUL_ODDS && !block->leaves_loop)
      cycles += block->frequency * DOUBTFUL_BRANCH_CYCLES;
  }
  return cycles;
}

unsigned uc_spills(const struct uc_machine_code *code) {
  unsigned spills = 0;
  for (size_t i = 0; i < code->block_count; i++)
    for (size_t k = 0; k < code->blocks[i].instruction_count; k++)
      spills += code->blocks[i].instructions[k].is_spill;
  return spills;
}
