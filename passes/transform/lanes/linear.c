/* Vectorizes integer recurrences of the form `state = A * state + input`, where A is a small
 * invariant matrix: hashes, checksums, prefix sums and random number generators. Arithmetic that
 * wraps can be regrouped freely.
 *
 * If only the last state matters, each lane runs the recurrence with A to the power of the width,
 * and the lanes are weighted and added at the end. If the loop stores its states, each pass is a
 * scan. */
#include "passes/analysis/shapes.h"
#include "passes/hints.h"
#include "passes/transform/lanes/lead.h"
#include "passes/transform/rewriting.h"

enum {
  DEEPEST = 6,
  NOT_LINEAR = 1000,
  MULTIPLICATION_CYCLES = 3,
  GENERATOR_CYCLES = 2,
  /* Vectors per state that hide the latency of a pass. */
  CHAINS = 4,
  MOST_LANES = 32,
  FEWEST_SCAN_LANES = 8,
  MOST_SCAN_LANES = 16,
  /* A to the powers 1, 2, 4 ... MOST_LANES. */
  POWERS = 6,
  BYTES_PER_HALVING = 20,
};

extern const struct uc_transformation uc_linear_recurrence;

struct matrix {
  LLVMValueRef at[UC_MOST_CARRIED][UC_MOST_CARRIED];
};

struct recurrence {
  struct uc_lanes *lanes;
  unsigned order;                     /* The number of states. */
  LLVMValueRef sums[UC_MOST_CARRIED]; /* Their next values, before any mask. */
  LLVMValueRef mask;                  /* Of the low bits that a lone state keeps, or NULL. */
  unsigned halvings;                  /* Of the width, down to 1. */
  bool is_scan, is_plain_sum;
  struct matrix powers[POWERS];
  struct matrix by_lane; /* For a scan: vectors, with A to the power of l + 1 in lane l. */
};

/* Examining */

static bool is_carried(const struct recurrence *recurrence, LLVMValueRef value) {
  return uc_lane_value(recurrence->lanes, value)->is_carried;
}

/* Cycles from the phi to the value; -1 if it does not depend on it, and NOT_LINEAR or more if it is
 * no linear function of the states. */
static int latency(struct recurrence *recurrence, LLVMValueRef value, LLVMValueRef phi,
                   unsigned depth) {
  if (!is_carried(recurrence, value))
    return -1;
  if (LLVMIsAPHINode(value)) {
    recurrence->is_plain_sum &= value == phi;
    return value == phi ? 0 : -1;
  }
  LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
  bool scales = opcode == LLVMMul || uc_constant_of(value, LLVMShl) > 0;
  if (!depth || !(scales || opcode == LLVMAdd || opcode == LLVMSub))
    return NOT_LINEAR;
  LLVMValueRef a = LLVMGetOperand(value, 0), b = LLVMGetOperand(value, 1);
  LLVMValueRef factor = is_carried(recurrence, a) ? b : a;
  if (scales && uc_lane_value(recurrence->lanes, factor)->variation != UC_UNIFORM)
    return NOT_LINEAR;
  recurrence->is_plain_sum &= !scales;
  int first = latency(recurrence, a, phi, depth - 1),
      second = latency(recurrence, b, phi, depth - 1);
  int longest = first > second ? first : second;
  return longest < 0 ? -1 : longest + (opcode == LLVMMul ? MULTIPLICATION_CYCLES : 1);
}

/* Returns the cycles that an iteration waits for the one before, or 0 if the loop is of another
 * kind. */
static unsigned examine(struct recurrence *recurrence) {
  const struct uc_lanes *lanes = recurrence->lanes;
  LLVMTypeRef type = LLVMTypeOf(lanes->carried[0]);
  int longest = 1;
  for (unsigned i = 0; i < recurrence->order; i++) {
    LLVMValueRef next = uc_next_of(lanes->loop, lanes->carried[i]);
    if (LLVMTypeOf(next) != type || LLVMGetTypeKind(type) != LLVMIntegerTypeKind)
      return 0;
    uint64_t mask = uc_constant_of(next, LLVMAnd);
    if (recurrence->order == 1 && mask && !(mask & (mask + 1))) {
      recurrence->mask = LLVMGetOperand(next, 1);
      next = LLVMGetOperand(next, 0);
    }
    recurrence->sums[i] = next;
    int cycles = latency(recurrence, next, lanes->carried[i], DEEPEST);
    if (cycles >= NOT_LINEAR || !is_carried(recurrence, next))
      return 0;
    longest = cycles > longest ? cycles : longest;
  }
  UC_EACH_INSTRUCTION(each, lanes->loop) {
    recurrence->is_scan |= LLVMIsAStoreInst(each.at) && is_carried(recurrence, each.at);
  }
  return longest;
}

/* Arithmetic */

/* With a phi, its coefficient in the value. With NULL, the vector that the value is if all states
 * are 0. */
static LLVMValueRef part_of(const struct recurrence *recurrence, struct uc_pass *pass,
                            LLVMValueRef value, LLVMValueRef phi) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (!is_carried(recurrence, value))
    return phi ? LLVMConstNull(type) : uc_vector(pass, value);
  if (LLVMIsAPHINode(value))
    return phi ? LLVMConstInt(type, value == phi, false)
               : LLVMConstNull(LLVMVectorType(type, pass->width));
  LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
  LLVMValueRef parts[2];
  for (int i = 0; i < 2; i++) {
    LLVMValueRef operand = LLVMGetOperand(value, i);
    bool is_factor = opcode != LLVMAdd && opcode != LLVMSub && !is_carried(recurrence, operand);
    parts[i] =
        phi && is_factor ? uc_scalar(pass, operand, 0) : part_of(recurrence, pass, operand, phi);
  }
  return LLVMBuildBinOp(pass->builder, opcode, parts[0], parts[1], "");
}

static bool is_vector(LLVMValueRef value) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind;
}

/* Adds the product of a matrix and a column to `sums`, which may not be that column. */
static void add_product(const struct recurrence *recurrence, LLVMBuilderRef builder,
                        const struct matrix *matrix, const LLVMValueRef *column,
                        LLVMValueRef *sums) {
  for (unsigned i = 0; i < recurrence->order; i++)
    for (unsigned k = 0; k < recurrence->order; k++) {
      LLVMValueRef factor = matrix->at[i][k];
      if (is_vector(column[k]) && !is_vector(factor))
        factor = uc_splat(builder, factor, LLVMGetVectorSize(LLVMTypeOf(column[k])));
      sums[i] = LLVMBuildAdd(builder, LLVMBuildMul(builder, column[k], factor, ""), sums[i], "");
    }
}

static void find_powers(struct recurrence *recurrence, struct uc_pass *setup) {
  unsigned order = recurrence->order;
  for (unsigned i = 0; i < order; i++)
    for (unsigned k = 0; k < order; k++)
      recurrence->powers[0].at[i][k] =
          part_of(recurrence, setup, recurrence->sums[i], recurrence->lanes->carried[k]);
  for (unsigned power = 0; power < recurrence->halvings; power++)
    for (unsigned k = 0; k < order; k++) {
      LLVMValueRef column[UC_MOST_CARRIED], squared[UC_MOST_CARRIED];
      for (unsigned i = 0; i < order; i++) {
        column[i] = recurrence->powers[power].at[i][k];
        squared[i] = LLVMConstNull(LLVMTypeOf(column[i]));
      }
      add_product(recurrence, setup->builder, &recurrence->powers[power], column, squared);
      for (unsigned i = 0; i < order; i++)
        recurrence->powers[power + 1].at[i][k] = squared[i];
    }
}

/* Turns each lane's input into its state, had the first lane started from 0. */
static void scan(const struct recurrence *recurrence, struct uc_pass *pass, LLVMValueRef *inputs) {
  for (unsigned power = 0; power < recurrence->halvings; power++) {
    LLVMValueRef earlier[UC_MOST_CARRIED];
    for (unsigned i = 0; i < recurrence->order; i++)
      earlier[i] = uc_shuffle(pass->builder, LLVMConstNull(LLVMTypeOf(inputs[i])), inputs[i],
                              pass->width, pass->width - (1U << power), 1);
    add_product(recurrence, pass->builder, &recurrence->powers[power], earlier, inputs);
  }
}

static LLVMValueRef alone_in_lane(struct uc_pass *pass, LLVMValueRef scalar, unsigned lane) {
  return LLVMBuildInsertElement(pass->builder,
                                LLVMConstNull(LLVMVectorType(LLVMTypeOf(scalar), pass->width)),
                                scalar, uc_int64(pass->lanes->function, lane), "");
}

static LLVMValueRef masked(const struct recurrence *recurrence, struct uc_pass *pass,
                           LLVMValueRef value) {
  if (!recurrence->mask)
    return value;
  return LLVMBuildAnd(pass->builder, value,
                      is_vector(value) ? uc_vector(pass, recurrence->mask) : recurrence->mask, "");
}

/* Rewriting. Between passes, a scan has the state in all lanes. */

static unsigned start(struct uc_pass *setup, void *data, LLVMValueRef *states) {
  struct recurrence *recurrence = data;
  const struct uc_lanes *lanes = recurrence->lanes;
  find_powers(recurrence, setup);
  for (unsigned k = 0; k < recurrence->order; k++) {
    states[k] = alone_in_lane(setup, uc_start_of(lanes->loop, lanes->carried[k]), setup->width - 1);
    if (!recurrence->is_scan)
      continue;
    states[k] = uc_shuffle(setup->builder, states[k], NULL, setup->width, setup->width - 1, 0);
    LLVMValueRef column[UC_MOST_CARRIED];
    for (unsigned i = 0; i < recurrence->order; i++)
      column[i] = alone_in_lane(setup, recurrence->powers[0].at[i][k], 0);
    scan(recurrence, setup, column);
    for (unsigned i = 0; i < recurrence->order; i++)
      recurrence->by_lane.at[i][k] = column[i];
  }
  return recurrence->order;
}

/* The state goes on by a whole pass at once, so that the next pass need not wait for the scan. */
static void step(struct uc_pass *pass, void *data, LLVMValueRef *states) {
  const struct recurrence *recurrence = data;
  const struct uc_lanes *lanes = recurrence->lanes;
  unsigned width = pass->width, order = recurrence->order;
  LLVMValueRef sums[UC_MOST_CARRIED], next[UC_MOST_CARRIED];
  for (unsigned i = 0; i < order; i++)
    next[i] = sums[i] = part_of(recurrence, pass, recurrence->sums[i], NULL);
  if (recurrence->is_scan) {
    scan(recurrence, pass, sums);
    for (unsigned i = 0; i < order; i++)
      next[i] = uc_shuffle(pass->builder, sums[i], NULL, width, width - 1, 0);
    add_product(recurrence, pass->builder, &recurrence->by_lane, states, sums);
    for (unsigned i = 0; i < order; i++) {
      sums[i] = masked(recurrence, pass, sums[i]);
      uc_bind_vector(pass, uc_next_of(lanes->loop, lanes->carried[i]), sums[i]);
      uc_bind_vector(pass, lanes->carried[i],
                     uc_shuffle(pass->builder, states[i], sums[i], width, width - 1, 1));
    }
  }
  add_product(recurrence, pass->builder, &recurrence->powers[recurrence->halvings], states, next);
  for (unsigned i = 0; i < order; i++)
    states[i] = recurrence->is_scan ? masked(recurrence, pass, next[i]) : next[i];
}

static void finish(struct uc_pass *after, void *data, LLVMValueRef *states, LLVMValueRef *results) {
  const struct recurrence *recurrence = data;
  unsigned width = after->setup->width;
  for (unsigned power = recurrence->halvings; !recurrence->is_scan && power--;) {
    LLVMValueRef earlier[UC_MOST_CARRIED];
    width /= 2;
    for (unsigned i = 0; i < recurrence->order; i++) {
      earlier[i] = uc_shuffle(after->builder, states[i], NULL, width, 0, 1);
      states[i] = uc_shuffle(after->builder, states[i], NULL, width, width, 1);
    }
    add_product(recurrence, after->builder, &recurrence->powers[power], earlier, states);
  }
  LLVMValueRef last = uc_int64(after->lanes->function, width - 1);
  for (unsigned i = 0; i < recurrence->order; i++)
    results[i] =
        masked(recurrence, after, LLVMBuildExtractElement(after->builder, states[i], last, ""));
}

/* Planning */

static unsigned clamp(unsigned value, unsigned least, unsigned most) {
  return value < least ? least : value > most ? most : value;
}

static bool plan(struct uc_lead *lead) {
  struct uc_lanes *lanes = lead->lanes;
  if (!lanes->carried_count)
    return false;
  struct recurrence found = {.lanes = lanes, .order = lanes->carried_count, .is_plain_sum = true};
  unsigned cycles = examine(&found);
  if (!cycles || (found.is_plain_sum && !found.is_scan && !uc_hinders_llvm(lanes)))
    return false;
  bool has_input = false;
  for (unsigned i = 0; i < found.order; i++)
    has_input |= uc_lane_value(lanes, found.sums[i])->is_loaded;
  /* LLVM joins the steps of a generator as it unrolls. */
  if (!has_input && cycles > GENERATOR_CYCLES)
    cycles = GENERATOR_CYCLES;
  unsigned per_vector =
      uc_vector_bits(lanes->function) / uc_bits_of(lanes, LLVMTypeOf(lanes->carried[0]));
  unsigned width = found.is_scan
                       ? clamp(per_vector * (has_input ? 1 : 2), FEWEST_SCAN_LANES, MOST_SCAN_LANES)
                       : clamp(per_vector * CHAINS / (found.order > 2 ? 2 : 1), 1, MOST_LANES);
  found.halvings = __builtin_ctz(width);
  /* Each step of a scan shuffles and adds, but for a generator's, which has no input. */
  unsigned per_step = 2 * found.order * found.order * ((width + per_vector - 1) / per_vector);
  unsigned extra = !found.is_scan ? 0 : per_step * (has_input ? found.halvings : 1);
  struct recurrence *recurrence = UC_NEW(lanes->pool, struct recurrence, 1);
  *recurrence = found;
  *lead = (struct uc_lead){.lanes = lanes,
                           .width = width,
                           .fewest = clamp(2 * width, MOST_LANES, 2 * MOST_LANES),
                           .gain = uc_gain_of_lanes(lanes, width, cycles, extra),
                           .data = recurrence,
                           .start = start,
                           .step = step,
                           .finish = finish};
  /* A scan multiplies twice: for the lanes, and for the next pass. */
  if (found.is_scan && !found.is_plain_sum)
    lead->gain.speedup /= 2;
  lead->gain.growth += (int64_t)BYTES_PER_HALVING * found.halvings * found.order;
  return width == 1U << found.halvings;
}

static void propose(struct uc_search *search, struct uc_loop_facts *facts) {
  uc_propose_lead(search, facts, &uc_linear_recurrence, UC_RECURRENCES, plan);
}

static bool rewrite(struct uc_function *function, struct uc_loop *loop, unsigned width) {
  (void)width;
  return uc_write_lead(function, loop, plan);
}

static bool apply(struct uc_function *function) {
  return uc_rewrite_each(function, uc_linear_recurrence.hint, rewrite);
}

static void describe(FILE *out, unsigned width) {
  fprintf(out, "vectorized as a linear recurrence (%u iterations at a time)", width);
}

const struct uc_transformation uc_linear_recurrence = {.hint = UC_HINT "linear",
                                                       .outcome = "VectorizedRecurrence",
                                                       .is_late = true,
                                                       .propose = propose,
                                                       .apply = apply,
                                                       .describe = describe};
