#include "passes/transform/jam/model.h"
#include "passes/llvm/evolution.h"
#include "passes/llvm/lanes.h"
#include "passes/transform/rewriting.h"
#include <math.h>
#include <stdlib.h>

/* An ordinary out-of-order core: operations per cycle. */
static const double ISSUE_WIDTH = 5, LOAD_PORTS = 2, STORE_PORTS = 1.5, VECTOR_PORTS = 3;
static const double MULTIPLIER_PORTS = 2;
/* Cycles for each cache line that a strided walk opens. */
static const double LINE_CYCLES = 1.5;
/* The line after it shares its page, and comes with it. */
static const double NEXT_LINE_SHARE = 0.1;
enum {
  /* Rows that can be walked side by side before they push each other out of the caches. */
  MOST_STREAMS = 32,
  MOST_INTERLEAVED = 4,
  LOAD_LATENCY = 5,
  /* Through memory, from a store to a load. */
  FORWARDING_LATENCY = 9,
};

static bool is_float(LLVMTypeRef type) {
  return uc_is_element(type) && LLVMGetTypeKind(type) != LLVMIntegerTypeKind;
}

static bool is_multiply_add(LLVMValueRef at) {
  return uc_calls(at, "llvm.fmuladd") || uc_calls(at, "llvm.fma");
}

static bool is_split(const struct uc_jam_model *model, LLVMValueRef at) {
  return uc_calls(at, "llvm.fmuladd") && !uc_target_fuses(model->nest->function, LLVMTypeOf(at));
}

/* From the operand at `index` to the result. */
static double latency_of(const struct uc_jam_model *model, LLVMValueRef at, int index) {
  switch (LLVMGetInstructionOpcode(at)) {
  case LLVMPHI:
  case LLVMTrunc:
  case LLVMZExt:
  case LLVMFreeze:
  case LLVMGetElementPtr:
  /* The SLP vectorizer takes these off a chain that runs through a vector's parts. */
  case LLVMExtractElement:
  case LLVMInsertElement:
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
static double recurrence_of(const struct uc_jam_model *model, unsigned loop) {
  enum { WARM_UP = 2, MEASURED = 2 };
  struct uc_jam_nest *nest = model->nest;
  double *ready = UC_NEW(nest->pool, double, nest->value_count + 1), latest = 0, warm = 0;
  for (unsigned iteration = 0; iteration < WARM_UP + MEASURED; iteration++) {
    warm = iteration == WARM_UP ? latest : warm;
    UC_EACH_JAM_VALUE(value, nest) {
      if (!value->is_live || value->block->loop != loop || value->induction)
        continue;
      if (value->source)
        ready[value->position] = ready[value->source->position];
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

static double registers_for(const struct uc_jam_model *model, LLVMTypeRef type, unsigned lanes) {
  return ceil((double)uc_bits_in(model->nest, type) * lanes / model->vector_bits);
}

/* For plain x86-64, LLVM has the floating-point costs of processors that are long gone. */
static double cost_of(const struct uc_jam_model *model, LLVMValueRef at, unsigned lanes) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
  if (!is_float(LLVMTypeOf(at)) || !(opcode == LLVMFAdd || opcode == LLVMFSub ||
                                     opcode == LLVMFMul || uc_calls(at, "llvm.fmuladd")))
    return uc_cost_in_lanes(model->nest->function, model->nest->loops[0].loop, at, lanes);
  return (lanes > 1 ? registers_for(model, LLVMTypeOf(at), lanes) : 1) * (1 + is_split(model, at));
}

static bool is_product(LLVMValueRef at) {
  return is_multiply_add(at) || LLVMGetInstructionOpcode(at) == LLVMFMul;
}

/* Whether an earlier access of the same loop stays within a cache line of this one. */
static bool follows_another(struct uc_jam_nest *nest, const struct uc_jam_value *access) {
  for (const struct uc_jam_value *other = nest->values; other < access; other++) {
    if (!other->is_live || !other->address || other->block->loop != access->block->loop)
      continue;
    uc_term distance = uc_subtract(&nest->algebra, other->address->base, access->address->base);
    if (!distance->count && llabs(distance->constant) < UC_CACHE_LINE &&
        uc_has_same_steps(nest, other->address, access->address))
      return true;
  }
  return false;
}

/* The cache lines that a step of the access opens. Prefetchers hide a dense walk. */
static double lines_per_step(struct uc_jam_nest *nest, const struct uc_jam_value *access) {
  uc_term step = access->address->step[access->block->loop];
  return (step->count || llabs(step->constant) >= UC_CACHE_LINE) && !follows_another(nest, access);
}

static void add_access(struct uc_jam_usage *usage, const struct uc_jam_value *access,
                       double count) {
  usage->operations += count;
  *(LLVMIsAStoreInst(access->ir) ? &usage->stores : &usage->loads) += count;
}

static bool is_in_vector_unit(LLVMValueRef at) {
  return is_float(uc_data_type(at)) || LLVMGetTypeKind(uc_data_type(at)) == LLVMVectorTypeKind;
}

static void add_scalars(const struct uc_jam_model *model, struct uc_jam_usage *usage,
                        const struct uc_jam_value *value, double copies) {
  LLVMValueRef at = value->ir;
  bool in_vector_unit = is_in_vector_unit(at);
  if (uc_address_of(at)) {
    add_access(usage, value, copies);
  } else if (LLVMIsAPHINode(at)) {
    *(in_vector_unit ? &usage->vector_registers : &usage->registers) += copies;
  } else {
    double cost = copies * cost_of(model, at, 1);
    usage->operations += cost;
    usage->vector += in_vector_unit ? cost : 0;
    usage->products += is_product(at) ? copies : 0;
  }
}

/* `direction` is that of an access. Returns false if the value has to be put together from scalars.
 */
static bool add_vector(const struct uc_jam_model *model, struct uc_jam_usage *usage,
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
    usage->products += is_product(at) ? registers : 0;
  }
  usage->operations += cost;
  usage->vector += cost;
  return is_whole;
}

/* Between vectors and the scalars of each lane. */
static void add_conversions(const struct uc_jam_model *model, struct uc_jam_usage *usage,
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

struct indices {
  unsigned loop;
  bool are_in_loop;
};

static void note_index(struct uc_jam_nest *nest, struct uc_jam_value *leaf, void *data) {
  (void)nest;
  struct indices *indices = data;
  indices->are_in_loop |= leaf->is_varying && leaf->block->loop == indices->loop;
}

static void add_jammed(const struct uc_jam_model *model, struct uc_jam_usage *usage,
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
  struct indices indices = {.loop = value->block->loop};
  uc_each_leaf(nest, value->address->base, note_index, &indices);
  usage->registers += across->count ? lanes / 2.0 : 0;
  usage->invariants += is_indexed && !indices.are_in_loop ? lanes : 0;
  usage->vector += indices.are_in_loop && model->shape->is_vector ? 2 * lanes : 0;
  double apart =
      is_indexed || across->count ? UC_CACHE_LINE : fmin(UC_CACHE_LINE, llabs(across->constant));
  double further =
      fmax(0, lanes * apart / UC_CACHE_LINE - 1) * (apart < UC_CACHE_LINE ? NEXT_LINE_SHARE : 1);
  usage->lines += lines_per_step(nest, value) * (1 + further);
  usage->lines += apart == UC_CACHE_LINE && lanes > MOST_STREAMS ? lanes - MOST_STREAMS : 0;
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
                             uc_calls(at, "llvm.smax") || uc_calls(at, "llvm.smin") ||
                             uc_calls(at, "llvm.umax") || uc_calls(at, "llvm.umin");
    if (!is_free)
      return false;
  }
  return true;
}

static unsigned vector_width_along(const struct uc_jam_model *model, unsigned loop) {
  struct uc_jam_nest *nest = model->nest;
  unsigned widest = 8;
  if (!model->vector_bits || !nest->function->session->vectorizes ||
      uc_child_loop(nest->function, nest->loops[loop].loop, 0))
    return 0;
  UC_EACH_JAM_VALUE(value, nest) {
    if (!value->is_live || value->block->loop != loop || value->induction ||
        LLVMIsATerminatorInst(value->ir))
      continue;
    if (!uc_is_element(uc_data_type(value->ir)) || value->source ||
        (uc_jam_is_header_phi(nest, value) && !is_reduction(nest, value)))
      return 0;
    if ((value->address || LLVMIsAPHINode(value->ir)) &&
        uc_bits_in(nest, uc_data_type(value->ir)) > widest)
      widest = uc_bits_in(nest, uc_data_type(value->ir));
  }
  return model->vector_bits / widest;
}

double uc_jam_cycles(const struct uc_jam_usage *usage) {
  double arithmetic = fmax(usage->vector / VECTOR_PORTS, usage->products / MULTIPLIER_PORTS);
  return fmax(fmax((usage->operations + 1) / ISSUE_WIDTH, arithmetic),
              fmax(usage->loads / LOAD_PORTS, usage->stores / STORE_PORTS)) +
         usage->lines * LINE_CYCLES;
}

/* How many rows of a register tile each have a value of their own. */
static unsigned rows_with(const struct uc_jam_model *model, const struct uc_jam_value *value) {
  const struct uc_jam_value *outer =
      model->shape->tile ? uc_jam_value(model->rows, value->ir) : NULL;
  return outer && outer->is_varying ? model->shape->tile : 1;
}

static double shared_lines_of(const struct uc_jam_model *model, const struct uc_jam_value *value) {
  const struct uc_jam_value *outer = model->rows ? uc_jam_value(model->rows, value->ir) : NULL;
  if (!outer || outer->is_varying || !value->is_varying || !value->address ||
      follows_another(model->nest, value))
    return 0;
  return fmax(lines_per_step(model->nest, value),
              (double)(model->shape->lanes * uc_access_size(model->nest, value->ir)) /
                  UC_CACHE_LINE);
}

/* What each lane computes before an inner loop, and uses in it. */
static void add_invariant(struct uc_jam_model *model, const struct uc_jam_value *value) {
  unsigned lanes = model->shape->lanes, counted = 1U << value->block->loop;
  for (LLVMUseRef use = LLVMGetFirstUse(value->ir); use; use = LLVMGetNextUse(use)) {
    const struct uc_jam_value *user = uc_jam_value(model->nest, LLVMGetUser(use));
    if (!user || !user->is_live || LLVMIsAPHINode(user->ir) ||
        uc_address_of(user->ir) == value->ir || counted >> user->block->loop & 1 ||
        !uc_jam_contains(model->nest, value->block->loop, user->block->loop))
      continue;
    counted |= 1U << user->block->loop;
    struct uc_jam_usage *usage = &model->loops[user->block->loop].jammed;
    if (model->shape->is_vector && uc_fits_vector(value))
      usage->vector_invariants += registers_for(model, LLVMTypeOf(value->ir), lanes);
    else
      *(is_in_vector_unit(value->ir) ? &usage->vector_invariants : &usage->invariants) += lanes;
  }
}

/* What does not fit in the registers is loaded, and if it changes stored, in each iteration. */
static void add_spills(struct uc_jam_model *model, struct uc_jam_usage *usage,
                       bool in_vector_unit) {
  enum { TEMPORARIES = 4 };
  double left = (double)uc_register_count(model->nest->function, in_vector_unit) - TEMPORARIES -
                (in_vector_unit ? usage->vector_registers : usage->registers);
  double stores = fmax(0, -left);
  double loads = fmax(0, (in_vector_unit ? usage->vector_invariants : usage->invariants) - left);
  usage->operations += loads + stores;
  usage->loads += loads;
  usage->stores += stores;
  model->spills_vectors |= in_vector_unit && stores > 0;
}

/* Lanes that update the same elements are vectorized along the inner loop, as the original is. */
static void add_along(const struct uc_jam_model *model, struct uc_jam_loop_model *loop,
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
  loop->vectorized.lines += step && !direction ? width * lines_per_step(model->nest, value) : 0;
  if (model->nest->is_stacked)
    for (unsigned lane = 0; lane < (value->is_varying && !value->stack ? model->shape->lanes : 1);
         lane++)
      add_vector(model, &loop->jammed, value, width, direction);
}

void uc_build_jam_model(struct uc_jam_model *model) {
  struct uc_jam_nest *nest = model->nest;
  for (unsigned d = 1; d < nest->loop_count; d++) {
    model->loops[d].recurrence = recurrence_of(model, d);
    model->loops[d].vector_width = vector_width_along(model, d);
  }
  UC_EACH_JAM_VALUE(value, nest) {
    struct uc_jam_loop_model *loop = &model->loops[value->block->loop];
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
      loop->scalar.lines += lines_per_step(nest, value);
    if (loop->vector_width)
      add_along(model, loop, value);
    for (unsigned row = 0; row < rows_with(model, value); row++) {
      if (!(loop->vector_width && nest->is_stacked))
        add_jammed(model, &loop->jammed, value, model->shape->lanes);
      if (value->is_varying)
        add_invariant(model, value);
    }
    loop->shared_lines += shared_lines_of(model, value);
  }
  for (const struct uc_late_check *check = nest->late_checks; check; check = check->next) {
    unsigned lanes = model->shape->lanes;
    double pairs = (uc_term_varies(nest, check->one.low) ? lanes : 1) *
                   (uc_term_varies(nest, check->other.low) ? lanes : 1);
    model->loops[nest->values[check->position - 1].block->loop].jammed.operations += 6 * pairs;
  }
  for (unsigned d = 1; d < nest->loop_count; d++) {
    add_spills(model, &model->loops[d].jammed, false);
    add_spills(model, &model->loops[d].jammed, true);
  }
}
