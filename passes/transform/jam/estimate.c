/* Estimates a nest's time as clang would compile it and as jammed. An inner iteration takes as long
 * as its busiest resource or its recurrence, whichever is longer. Since the jammed code is built
 * here, instruction by instruction, this needs no trial. */
#include "passes/llvm/lanes.h"
#include "passes/transform/jam/shape.h"
#include <llvm-c/Target.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* An ordinary out-of-order core: operations per cycle. */
static const double ISSUE_WIDTH = 5, LOAD_PORTS = 2, STORE_PORTS = 1.5, VECTOR_PORTS = 3;
/* Waiting instructions past which the next outer iteration cannot start early. */
static const double WINDOW = 160;
/* Cycles for each cache line that a strided walk opens. */
static const double LINE_CYCLES = 1.5;
/* The line after it shares its page, and comes with it. */
static const double NEXT_LINE_SHARE = 0.1;
/* Cycles to enter and leave a loop; to do so for a vectorized one, with its checks and its sums;
 * and to place a block. */
static const double LOOP_CYCLES = 2, VECTOR_LOOP_CYCLES = 8, BLOCK_CYCLES = 10;
/* The vectorizer has forms, such as pairwise products, that are cheaper than their parts. */
static const double VECTORIZER_DISCOUNT = 0.6;
/* A trip count is worth jamming at from this gain. */
static const double CLEAR_GAIN = 1.25;

enum {
  CACHE_LINE = 64,
  MOST_INTERLEAVED = 4,
  LOAD_LATENCY = 5,
  /* Through memory, from a store to a load. */
  FORWARDING_LATENCY = 9,
  /* Unknown trip counts are tried at each power of two from the one to the other. Interleaved loads
   * rely on the first. */
  FEWEST_TRIPS = 4,
  MOST_TRIPS = 512,
  /* For an outer loop of unknown length. */
  USUAL_OUTER_TRIPS = 100,
  BYTES_PER_OPERATION = 6,
  BYTES_PER_CHECK = 30,
  FRAME_BYTES = 200,
};

struct usage {
  double operations, loads, stores, vector, lines;
  double registers, vector_registers; /* Live throughout the loop. */
};

struct loop_model {
  struct usage scalar, vectorized, jammed;
  double recurrence;     /* Cycles per iteration. */
  unsigned vector_width; /* That clang would take along this loop, or 0. */
};

struct model {
  struct uc_jam_nest *nest;
  const struct uc_jam_shape *shape;
  unsigned vector_bits;
  struct loop_model loops[UC_JAM_MOST_LOOPS];
  struct usage tail;
};

static bool is_float(LLVMTypeRef type) {
  return uc_is_element(type) && LLVMGetTypeKind(type) != LLVMIntegerTypeKind;
}

static bool calls(LLVMValueRef at, const char *prefix) {
  size_t length;
  return LLVMIsAIntrinsicInst(at) &&
         !strncmp(LLVMGetValueName2(LLVMGetCalledValue(at), &length), prefix, strlen(prefix));
}

static bool is_multiply_add(LLVMValueRef at) {
  return calls(at, "llvm.fmuladd.") || calls(at, "llvm.fma.");
}

static bool is_split(const struct model *model, LLVMValueRef at) {
  return calls(at, "llvm.fmuladd.") && !uc_target_fuses(model->nest->function, LLVMTypeOf(at));
}

/* From the operand at `index` to the result. */
static double latency_of(const struct model *model, LLVMValueRef at, int index) {
  switch (LLVMGetInstructionOpcode(at)) {
  case LLVMPHI:
  case LLVMTrunc:
  case LLVMZExt:
  case LLVMFreeze:
  case LLVMGetElementPtr:
    return 0;
  case LLVMLoad:
    return LOAD_LATENCY;
  case LLVMMul:
    return 3;
  case LLVMFDiv:
  case LLVMSDiv:
  case LLVMUDiv:
  case LLVMSRem:
  case LLVMURem:
    return 13;
  default:
    if (is_split(model, at))
      return index == 2 ? 3 : 6;
    return is_multiply_add(at) ? 4 : is_float(LLVMTypeOf(at)) ? 3 : 1;
  }
}

/* Runs a few iterations with unlimited resources, and sees how far each falls behind the last. */
static double recurrence_of(const struct model *model, unsigned loop) {
  enum { WARM_UP = 2, MEASURED = 2 };
  struct uc_jam_nest *nest = model->nest;
  double *ready = UC_NEW(nest->pool, double, nest->value_count + 1), latest = 0, warm = 0;
  for (unsigned iteration = 0; iteration < WARM_UP + MEASURED; iteration++) {
    warm = iteration == WARM_UP ? latest : warm;
    UC_EACH_JAM_VALUE(value, nest) {
      if (!value->is_live || value->block->loop != loop || value->induction)
        continue;
      for (int i = 0; i < LLVMGetNumOperands(value->ir); i++) {
        const struct uc_jam_value *operand = uc_jam_value(nest, LLVMGetOperand(value->ir, i));
        while (operand && !operand->is_live && LLVMIsAGetElementPtrInst(operand->ir))
          operand =
              uc_jam_value(nest, LLVMGetOperand(operand->ir, LLVMGetNumOperands(operand->ir) - 1));
        double time = (operand ? ready[operand->position] : 0) + latency_of(model, value->ir, i);
        latest = fmax(latest, ready[value->position] = fmax(ready[value->position], time));
      }
    }
  }
  UC_EACH_JAM_VALUE(store, nest) {
    if (store->is_live && store->block->loop == loop && LLVMIsAStoreInst(store->ir) &&
        uc_is_constant(store->address->step[loop], 0) &&
        store->address->base->variance != UC_FROM_BODY)
      return fmax(FORWARDING_LATENCY, (latest - warm) / MEASURED);
  }
  return (latest - warm) / MEASURED;
}

static double registers_for(const struct model *model, LLVMTypeRef type, unsigned lanes) {
  return ceil((double)uc_bits_in(model->nest, type) * lanes / model->vector_bits);
}

/* For plain x86-64, LLVM has the floating-point costs of processors that are long gone. */
static double cost_of(const struct model *model, LLVMValueRef at, unsigned lanes) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
  if (!is_float(LLVMTypeOf(at)) || !(opcode == LLVMFAdd || opcode == LLVMFSub ||
                                     opcode == LLVMFMul || calls(at, "llvm.fmuladd.")))
    return uc_throughput_cost(model->nest->function, at, lanes);
  return (lanes > 1 ? registers_for(model, LLVMTypeOf(at), lanes) : 1) * (1 + is_split(model, at));
}

/* The share of a cache line that a step of the address opens. Prefetchers hide a dense walk. */
static double lines_per_step(uc_term step) {
  return step->count || llabs(step->constant) >= CACHE_LINE;
}

static void add_access(struct usage *usage, const struct uc_jam_value *access, double count) {
  usage->operations += count;
  *(LLVMIsAStoreInst(access->ir) ? &usage->stores : &usage->loads) += count;
}

static void add_scalars(const struct model *model, struct usage *usage,
                        const struct uc_jam_value *value, double copies) {
  LLVMValueRef at = value->ir;
  bool in_vector_unit =
      is_float(uc_data_type(at)) || LLVMGetTypeKind(uc_data_type(at)) == LLVMVectorTypeKind;
  if (uc_address_of(at)) {
    add_access(usage, value, copies);
  } else if (LLVMIsAPHINode(at)) {
    *(in_vector_unit ? &usage->vector_registers : &usage->registers) += copies;
  } else {
    double cost = copies * cost_of(model, at, 1);
    usage->operations += cost;
    usage->vector += in_vector_unit ? cost : 0;
  }
}

/* `direction` is that of an access. Returns false if the value has to be put together from scalars.
 */
static bool add_vector(const struct model *model, struct usage *usage,
                       const struct uc_jam_value *value, unsigned lanes, int direction) {
  LLVMValueRef at = value->ir;
  double registers = registers_for(model, uc_data_type(at), lanes), cost;
  if (LLVMIsAPHINode(at)) {
    usage->vector_registers += registers;
    return true;
  }
  bool is_whole = uc_address_of(at) ? direction : uc_can_widen(at);
  if (!is_whole) {
    add_scalars(model, usage, value, lanes);
    cost = lanes * (uc_address_of(at) ? 2 : 3);
  } else if (uc_address_of(at)) {
    add_access(usage, value, registers);
    cost = direction < 0 ? 2 * registers : 0;
  } else {
    cost = cost_of(model, at, lanes);
  }
  usage->operations += cost;
  usage->vector += cost;
  return is_whole;
}

/* Between vectors and the scalars of each lane. */
static void add_conversions(const struct model *model, struct usage *usage,
                            const struct uc_jam_value *value, unsigned lanes) {
  for (int i = 0; model->shape->is_vector && i < LLVMGetNumOperands(value->ir); i++) {
    const struct uc_jam_value *operand = uc_jam_value(model->nest, LLVMGetOperand(value->ir, i));
    if (operand && operand->is_varying && operand->block->loop == value->block->loop &&
        uc_fits_vector(operand) != uc_fits_vector(value)) {
      usage->operations += 2 * lanes;
      usage->vector += 2 * lanes;
    }
  }
}

static void add_jammed(const struct model *model, struct usage *usage,
                       const struct uc_jam_value *value, unsigned lanes) {
  struct uc_jam_nest *nest = model->nest;
  bool is_vector = model->shape->is_vector && uc_fits_vector(value);
  int direction = value->address ? uc_lane_direction(nest, value) : 0;
  unsigned interleaved =
      is_vector && value->address ? uc_interleaving_of(nest, model->shape, value).factor : 0;
  if (interleaved) {
    double registers = registers_for(model, LLVMTypeOf(value->ir), lanes);
    add_access(usage, value, interleaved * registers / 2);
    usage->operations += interleaved * registers;
    usage->vector += interleaved * registers;
  } else if (is_vector)
    add_vector(model, usage, value, lanes, direction);
  else
    add_scalars(model, usage, value, value->is_varying && !value->stack ? lanes : 1);
  if (!value->address) {
    add_conversions(model, usage, value, lanes);
    return;
  }
  /* A lane that lies an unknown distance away needs a pointer, and one with an index takes it out.
   */
  uc_term across = value->address->step[0];
  bool is_indexed = uc_term_varies(nest, value->address->base);
  usage->registers += across->count ? lanes / 2.0 : 0;
  usage->vector += is_indexed && model->shape->is_vector ? 2 * lanes : 0;
  double apart =
      is_indexed || across->count ? CACHE_LINE : fmin(CACHE_LINE, llabs(across->constant));
  double further =
      fmax(0, lanes * apart / CACHE_LINE - 1) * (apart < CACHE_LINE ? NEXT_LINE_SHARE : 1);
  usage->lines += lines_per_step(value->address->step[value->block->loop]) * (1 + further);
}

/* Whether LLVM may take the phi's sum, or its minimum or the like, in another order. */
static bool is_reduction(const struct uc_jam_nest *nest, const struct uc_jam_value *phi) {
  LLVMValueRef at = phi->ir, next = uc_jam_incoming(nest, phi, true);
  /* Or it only hands on a value from the iteration before. */
  if (LLVMIsALoadInst(next))
    return true;
  for (unsigned length = 0; at != next; length++) {
    LLVMValueRef user = NULL;
    for (LLVMUseRef use = LLVMGetFirstUse(at); use; use = LLVMGetNextUse(use))
      if (!user || LLVMIsASelectInst(LLVMGetUser(use)))
        user = LLVMGetUser(use);
      else if (!LLVMIsACmpInst(LLVMGetUser(use)) && !LLVMIsASelectInst(user))
        return false;
    if (!user || length > nest->value_count)
      return false;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(at = user);
    bool is_free = is_float(LLVMTypeOf(at))
                       ? LLVMCanValueUseFastMathFlags(at) &&
                             LLVMGetFastMathFlags(at) & LLVMFastMathAllowReassoc
                       : opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMXor ||
                             opcode == LLVMOr || opcode == LLVMAnd || opcode == LLVMSelect ||
                             opcode == LLVMPHI || (opcode == LLVMMul && at == next) ||
                             calls(at, "llvm.smax") || calls(at, "llvm.smin") ||
                             calls(at, "llvm.umax") || calls(at, "llvm.umin");
    if (!is_free)
      return false;
  }
  return true;
}

static unsigned vector_width_along(const struct model *model, unsigned loop) {
  struct uc_jam_nest *nest = model->nest;
  unsigned widest = 8;
  if (!model->vector_bits || !nest->function->session->vectorizes ||
      uc_child_loop(nest->function, nest->loops[loop].loop, 0))
    return 0;
  UC_EACH_JAM_VALUE(value, nest) {
    if (!value->is_live || value->block->loop != loop || value->induction ||
        LLVMIsATerminatorInst(value->ir))
      continue;
    if (!uc_is_element(uc_data_type(value->ir)) ||
        (uc_jam_is_header_phi(nest, value) && !is_reduction(nest, value)))
      return 0;
    if ((value->address || LLVMIsAPHINode(value->ir)) &&
        uc_bits_in(nest, uc_data_type(value->ir)) > widest)
      widest = uc_bits_in(nest, uc_data_type(value->ir));
  }
  return model->vector_bits / widest;
}

static double cycles_of(const struct usage *usage) {
  return fmax(fmax((usage->operations + 1) / ISSUE_WIDTH, usage->vector / VECTOR_PORTS),
              fmax(usage->loads / LOAD_PORTS, usage->stores / STORE_PORTS)) +
         usage->lines * LINE_CYCLES;
}

/* What does not fit in the registers is loaded, and if it changes stored, in each iteration. */
static void add_spills(const struct model *model, struct usage *usage) {
  enum { TEMPORARIES = 4 };
  struct uc_function *function = model->nest->function;
  double spills =
      fmax(0, usage->registers + TEMPORARIES - uc_register_count(function, false)) +
      fmax(0, usage->vector_registers + TEMPORARIES - uc_register_count(function, true));
  usage->operations += 2 * spills;
  usage->loads += spills;
  usage->stores += spills;
}

/* Lanes that update the same elements are vectorized along the inner loop, as the original is. */
static void add_along(const struct model *model, struct loop_model *loop,
                      const struct uc_jam_value *value) {
  unsigned d = value->block->loop, width = loop->vector_width;
  uc_term step = value->address ? value->address->step[d] : NULL;
  int direction = 0;
  /* Interleaved data takes shuffles, as does data that is read backwards. */
  if (step && value->address->base->variance != UC_FROM_BODY && !step->count &&
      llabs(step->constant) <= MOST_INTERLEAVED * (int64_t)uc_access_size(model->nest, value->ir))
    direction = uc_direction_along(model->nest, value, d) > 0 ? 1 : -1;
  /* LLVM bets that an unknown stride is one element, and may well win unless it is a row's. */
  if (step && step->count == 1 && value->address->base->variance != UC_FROM_BODY &&
      step->summands[0].factor == (int64_t)uc_access_size(model->nest, value->ir) &&
      uc_is_constant(value->address->step[0], 0))
    direction = 1;
  add_vector(model, &loop->vectorized, value, width, direction);
  loop->vectorized.lines += step && !direction ? width * lines_per_step(step) : 0;
  if (model->nest->is_stacked)
    for (unsigned lane = 0; lane < (value->is_varying && !value->stack ? model->shape->lanes : 1);
         lane++)
      add_vector(model, &loop->jammed, value, width, direction);
}

static void build_model(struct model *model) {
  struct uc_jam_nest *nest = model->nest;
  for (unsigned d = 1; d < nest->loop_count; d++) {
    model->loops[d].recurrence = recurrence_of(model, d);
    model->loops[d].vector_width = vector_width_along(model, d);
  }
  UC_EACH_JAM_VALUE(value, nest) {
    struct loop_model *loop = &model->loops[value->block->loop];
    if (LLVMIsATerminatorInst(value->ir) || value->induction)
      continue;
    if (value->is_in_tail && !value->block->loop)
      add_scalars(model, &model->tail, value, 1);
    if (value->is_deferred)
      add_scalars(model, &loop->scalar, value, 1);
    if (!value->is_live)
      continue;
    add_scalars(model, &loop->scalar, value, 1);
    if (value->address)
      loop->scalar.lines += lines_per_step(value->address->step[value->block->loop]);
    if (loop->vector_width)
      add_along(model, loop, value);
    if (!(loop->vector_width && nest->is_stacked))
      add_jammed(model, &loop->jammed, value, model->shape->lanes);
  }
  for (const struct uc_late_check *check = nest->late_checks; check; check = check->next) {
    unsigned lanes = model->shape->lanes;
    double pairs = (uc_term_varies(nest, check->one.low) ? lanes : 1) *
                   (uc_term_varies(nest, check->other.low) ? lanes : 1);
    model->loops[nest->values[check->position - 1].block->loop].jammed.operations += 6 * pairs;
  }
  for (unsigned d = 1; d < nest->loop_count; d++)
    add_spills(model, &model->loops[d].jammed);
}

static double trips_of(const struct uc_jam_nest *nest, unsigned loop, double unknown) {
  const struct uc_affine *backedges = nest->loops[loop].backedges;
  struct uc_interval range = uc_range_of(backedges->base);
  if (loop && nest->is_ragged)
    return backedges->base->count ? unknown
                                  : fmax(1, 1 + range.max +
                                                backedges->step[0]->constant *
                                                    (trips_of(nest, 0, USUAL_OUTER_TRIPS) - 1) / 2);
  return 1 + fmax((double)range.min, fmin((double)range.max, unknown - 1));
}

/* A vector loop leaves half a vector to scalar code, on average. */
static double vector_loop_time(const struct usage *vector, double scalar, unsigned width,
                               double trips, bool is_exact) {
  double left = is_exact ? fmod(trips, width) : fmin(trips, width / 2.0);
  return VECTOR_LOOP_CYCLES + (trips - left) / width * cycles_of(vector) * VECTORIZER_DISCOUNT +
         left * scalar;
}

/* Of one entry to an inner loop, for one lane or for all. */
static double time_of(const struct model *model, unsigned d, double unknown, bool is_jammed) {
  const struct uc_jam_nest *nest = model->nest;
  const struct loop_model *loop = &model->loops[d];
  double trips = d ? trips_of(nest, d, unknown) : 1, inside = 0;
  for (unsigned child = d + 1; child < nest->loop_count; child++)
    if (nest->loops[child].parent == d)
      inside += time_of(model, child, unknown, is_jammed);
  const struct usage *usage = is_jammed ? &loop->jammed : &loop->scalar;
  /* A short chain overlaps with the next one, unless that continues it. */
  double exposed = nest->loops[d].parent ? 1 : fmin(1, trips * (usage->operations + 2) / WINDOW);
  double pace = fmax(cycles_of(usage), inside ? 0 : loop->recurrence * exposed) + inside;
  bool is_exact = !nest->loops[d].last->count;
  if (!loop->vector_width || (is_jammed && !nest->is_stacked))
    return LOOP_CYCLES + trips * pace;
  double scalar = cycles_of(&loop->scalar);
  if (is_jammed)
    return vector_loop_time(usage, scalar * model->shape->lanes, loop->vector_width, trips,
                            is_exact);
  return fmin(LOOP_CYCLES + trips * pace,
              vector_loop_time(&loop->vectorized, scalar, loop->vector_width, trips, is_exact));
}

static unsigned count_checks(const struct uc_jam_nest *nest, enum uc_variance least) {
  unsigned count = 0;
  for (const struct uc_check *check = nest->checks; check; check = check->next)
    count += check->term->variance >= least;
  return count;
}

static double speedup_at(const struct model *model, double unknown) {
  const struct uc_jam_nest *nest = model->nest;
  double lanes = model->shape->lanes, outer = trips_of(nest, 0, USUAL_OUTER_TRIPS);
  double region = time_of(model, 0, unknown, false), tail = cycles_of(&model->tail);
  double block =
      BLOCK_CYCLES + 2 * count_checks(nest, UC_PER_BLOCK) + time_of(model, 0, unknown, true);
  double each = tail + 1;
  if (nest->is_ragged) {
    double trips = trips_of(nest, 1, unknown);
    double left = 1 + lanes / 2 * llabs(nest->loops[1].backedges->step[0]->constant);
    each += LOOP_CYCLES +
            left * fmax(cycles_of(&model->loops[1].scalar), model->loops[1].recurrence / 2);
    if (left >= trips)
      return 0;
    block *= 1 - left / trips;
  }
  double blocks = nest->can_overlap ? ceil(outer / lanes) : floor(outer / lanes);
  double rest = nest->can_overlap ? 0 : outer - blocks * lanes;
  if (uc_narrow_lanes(nest, model->shape)) {
    blocks = outer / lanes + 0.25;
    rest = 0;
  }
  return outer * (region + tail) /
         (BLOCK_CYCLES + count_checks(nest, UC_INVARIANT) + blocks * block + outer * each +
          rest * region);
}

static int64_t growth_of(const struct model *model) {
  const struct uc_jam_nest *nest = model->nest;
  double operations = 0;
  for (unsigned d = 0; d < nest->loop_count; d++)
    operations += model->loops[d].jammed.operations + model->loops[d].jammed.vector_registers + 4;
  operations *= (nest->is_stacked ? 3 : 1) *
                (1 + (double)uc_narrow_lanes(nest, model->shape) / model->shape->lanes);
  operations +=
      2 * model->tail.operations + (nest->is_ragged ? model->loops[1].scalar.operations + 10 : 0);
  return FRAME_BYTES + BYTES_PER_CHECK * count_checks(nest, UC_INVARIANT) +
         (int64_t)(BYTES_PER_OPERATION * operations);
}

/* The gain is the mean over short and long runs, of which those that would not gain are kept out.
 */
struct uc_gain uc_estimate_jam(struct uc_jam_nest *nest, struct uc_jam_shape *shape) {
  struct model model = {
      .nest = nest, .shape = shape, .vector_bits = uc_vector_bits(nest->function)};
  build_model(&model);
  struct uc_jam_shape narrow = {.lanes = uc_narrow_lanes(nest, shape),
                                .is_vector = shape->is_vector};
  struct model narrow_model = {.nest = nest, .shape = &narrow, .vector_bits = model.vector_bits};
  unsigned wide_from = uc_wide_from(nest, shape);
  if (wide_from)
    build_model(&narrow_model);
  double logs = 0, samples = 0;
  unsigned fewest = 0, most = 0;
  for (unsigned trips = FEWEST_TRIPS; trips <= MOST_TRIPS; trips *= 2, samples++) {
    double speedup = speedup_at(trips < wide_from ? &narrow_model : &model, trips);
    if (speedup < CLEAR_GAIN || (fewest && most != trips / 2))
      continue;
    logs += log(speedup);
    fewest = fewest ? fewest : trips;
    most = trips;
  }
  bool is_known = !nest->loops[uc_busiest_loop(nest)].backedges->base->count;
  shape->fewest_trips = is_known ? 0 : fewest;
  shape->most_trips = is_known || most == MOST_TRIPS ? 0 : most;
  return (struct uc_gain){exp(logs / samples), growth_of(&model)};
}
