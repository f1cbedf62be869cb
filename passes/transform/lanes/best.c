/* Vectorizes the search for a least or greatest key, and for whatever the loop notes along with it,
 * such as its place. Each lane keeps its own best key and the iteration that brought it. At the end
 * that iteration settles ties as the source does, those between signed zeros too, and what was
 * noted is computed anew for it alone. Only comparisons that a NaN fails are taken. */
#include "passes/analysis/body.h"
#include "passes/hints.h"
#include "passes/transform/lanes/lead.h"
#include "passes/transform/rewriting.h"

enum {
  /* Vectors per key that hide the latency of a pass. */
  CHAINS = 2,
  FEWEST_LANES = 8,
  FEWEST_TRIPS = 48,
  /* A comparison and a choice. */
  CYCLES = 2,
  BYTES_PER_HALVING = 50,
};

extern const struct uc_transformation uc_running_best;

/* When a key replaces the best so far. */
struct order {
  bool is_greater, takes_ties, is_signed;
};

struct carried {
  LLVMValueRef phi;
  LLVMValueRef taken;   /* What it becomes when the best is replaced. */
  struct carried *best; /* Itself, unless it is noted along with another. */
  struct order order;
  bool has_notes;
};

struct searches {
  unsigned count;
  struct carried each[UC_MOST_CARRIED];
  LLVMTypeRef number_type; /* Of iterations, which count from 1. */
};

/* Examining */

static bool read_real_order(LLVMRealPredicate predicate, bool is_negated, struct order *order) {
  /* LLVM numbers each predicate and its negation to add up to "always". */
  if (is_negated)
    predicate = (LLVMRealPredicate)(LLVMRealPredicateTrue - predicate);
  order->is_greater = predicate == LLVMRealOGT || predicate == LLVMRealOGE;
  order->takes_ties = predicate == LLVMRealOGE || predicate == LLVMRealOLE;
  return order->is_greater || order->takes_ties || predicate == LLVMRealOLT;
}

static bool read_integer_order(LLVMIntPredicate predicate, bool is_negated, struct order *order) {
  order->is_signed = predicate >= LLVMIntSGT;
  if (order->is_signed)
    predicate = (LLVMIntPredicate)(predicate - LLVMIntSGT + LLVMIntUGT);
  order->is_greater = (predicate == LLVMIntUGT || predicate == LLVMIntUGE) != is_negated;
  order->takes_ties = (predicate == LLVMIntUGE || predicate == LLVMIntULE) != is_negated;
  return predicate != LLVMIntEQ && predicate != LLVMIntNE;
}

/* Reads `next` as `key ORDER best ? taken : phi`, and returns the key and the best. */
static bool read_choice(const struct uc_lanes *lanes, LLVMValueRef next, struct carried *carried,
                        LLVMValueRef *key, LLVMValueRef *best) {
  LLVMValueRef test = LLVMIsACmpInst(LLVMGetOperand(next, 0));
  bool is_negated = LLVMGetOperand(next, 1) == carried->phi;
  if (!test || (!is_negated && LLVMGetOperand(next, 2) != carried->phi))
    return false;
  carried->taken = LLVMGetOperand(next, 1 + is_negated);
  bool is_swapped = uc_lane_value(lanes, LLVMGetOperand(test, 0))->is_carried;
  *key = LLVMGetOperand(test, is_swapped);
  *best = LLVMGetOperand(test, !is_swapped);
  bool is_order = LLVMIsAFCmpInst(test)
                      ? read_real_order(LLVMGetFCmpPredicate(test), is_negated, &carried->order)
                      : read_integer_order(LLVMGetICmpPredicate(test), is_negated, &carried->order);
  carried->order.is_greater ^= is_swapped;
  return is_order;
}

static bool read_extreme(LLVMValueRef next, struct carried *carried, LLVMValueRef *key,
                         LLVMValueRef *best) {
  struct order *order = &carried->order;
  order->is_greater = uc_calls(next, "llvm.smax") || uc_calls(next, "llvm.umax");
  order->is_signed = uc_calls(next, "llvm.smax") || uc_calls(next, "llvm.smin");
  if (!order->is_greater && !order->is_signed && !uc_calls(next, "llvm.umin"))
    return false;
  bool is_swapped = LLVMGetOperand(next, 0) == carried->phi;
  carried->taken = *key = LLVMGetOperand(next, is_swapped);
  *best = LLVMGetOperand(next, !is_swapped);
  return *best == carried->phi;
}

static bool is_integer(LLVMValueRef value) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind;
}

/* Equal integers cannot be told apart, so for them the first note says whether ties are taken. */
static bool attach(const struct uc_lanes *lanes, struct carried *note, LLVMValueRef key) {
  struct carried *best = note->best;
  if (!best->has_notes && is_integer(best->phi))
    best->order.takes_ties = note->order.takes_ties;
  best->has_notes = true;
  return best->best == best && key == best->taken &&
         note->order.is_greater == best->order.is_greater &&
         note->order.is_signed == best->order.is_signed &&
         note->order.takes_ties == best->order.takes_ties &&
         !(lanes->stores && uc_lane_value(lanes, note->taken)->is_loaded);
}

static bool examine(const struct uc_lanes *lanes, struct searches *searches) {
  LLVMValueRef keys[UC_MOST_CARRIED];
  for (unsigned i = 0; i < searches->count; i++) {
    struct carried *carried = &searches->each[i];
    carried->phi = lanes->carried[i];
    LLVMValueRef best, next = uc_next_of(lanes->loop, carried->phi);
    if (!uc_is_inside(lanes->loop, next) ||
        !(LLVMIsASelectInst(next) ? read_choice(lanes, next, carried, &keys[i], &best)
                                  : read_extreme(next, carried, &keys[i], &best)))
      return false;
    for (unsigned k = 0; k < searches->count; k++)
      if (lanes->carried[k] == best)
        carried->best = &searches->each[k];
    if (!carried->best || uc_lane_value(lanes, carried->taken)->is_carried ||
        (carried->best == carried && carried->taken != keys[i]))
      return false;
  }
  for (unsigned i = 0; i < searches->count; i++)
    if (searches->each[i].best != &searches->each[i] && !attach(lanes, &searches->each[i], keys[i]))
      return false;
  UC_EACH_INSTRUCTION(each, lanes->loop) {
    if (LLVMIsAStoreInst(each.at) && uc_lane_value(lanes, each.at)->is_carried)
      return false;
  }
  return true;
}

/* Rewriting. Vector 0 has the iterations' numbers; each best key has two more. */

static LLVMValueRef beats(LLVMBuilderRef builder, const struct carried *best, bool takes_ties,
                          LLVMValueRef a, LLVMValueRef b) {
  if (!best->order.is_greater) {
    LLVMValueRef lesser = a;
    a = b;
    b = lesser;
  }
  if (!is_integer(best->phi))
    return LLVMBuildFCmp(builder, takes_ties ? LLVMRealOGE : LLVMRealOGT, a, b, "");
  LLVMIntPredicate greater = best->order.is_signed ? LLVMIntSGT : LLVMIntUGT;
  LLVMIntPredicate no_less = best->order.is_signed ? LLVMIntSGE : LLVMIntUGE;
  return LLVMBuildICmp(builder, takes_ties ? no_less : greater, a, b, "");
}

static unsigned start(struct uc_pass *setup, void *data, LLVMValueRef *vectors) {
  const struct searches *searches = data;
  LLVMValueRef numbers[UC_MOST_LANES];
  for (unsigned lane = 0; lane < setup->width; lane++)
    numbers[lane] = LLVMConstInt(searches->number_type, lane + 1, false);
  vectors[0] = LLVMConstVector(numbers, setup->width);
  for (unsigned i = 0; i < searches->count; i++) {
    LLVMValueRef first = uc_start_of(setup->lanes->loop, searches->each[i].phi);
    vectors[2 * i + 1] = uc_splat(setup->builder, first, setup->width);
    vectors[2 * i + 2] = LLVMConstNull(LLVMTypeOf(vectors[0]));
  }
  return 2 * searches->count + 1;
}

static void step(struct uc_pass *pass, void *data, LLVMValueRef *vectors) {
  const struct searches *searches = data;
  LLVMBuilderRef builder = pass->builder;
  for (unsigned i = 0; i < searches->count; i++) {
    const struct carried *best = &searches->each[i];
    if (best->best != best)
      continue;
    LLVMValueRef *key = &vectors[2 * i + 1], *when = key + 1, offer = uc_vector(pass, best->taken);
    LLVMValueRef wins = beats(builder, best, best->order.takes_ties, offer, *key);
    *key = LLVMBuildSelect(builder, wins, offer, *key, "");
    *when = LLVMBuildSelect(builder, wins, vectors[0], *when, "");
  }
  LLVMValueRef width = LLVMConstInt(searches->number_type, pass->width, false);
  vectors[0] = LLVMBuildAdd(builder, vectors[0], uc_splat(builder, width, pass->width), "");
}

/* Leaves scalars in `key` and `when`. */
static void fold_lanes(struct uc_pass *after, const struct carried *best, LLVMValueRef *key,
                       LLVMValueRef *when) {
  LLVMBuilderRef builder = after->builder;
  for (unsigned width = after->setup->width / 2; width; width /= 2) {
    LLVMValueRef keys[2], whens[2];
    for (unsigned half = 0; half < 2; half++) {
      keys[half] = uc_shuffle(builder, *key, NULL, width, half * width, 1);
      whens[half] = uc_shuffle(builder, *when, NULL, width, half * width, 1);
    }
    LLVMValueRef wins = beats(builder, best, false, keys[1], keys[0]);
    if (best->has_notes || !is_integer(best->phi)) {
      LLVMValueRef wins_tie = LLVMBuildICmp(
          builder, best->order.takes_ties ? LLVMIntSGT : LLVMIntSLT, whens[1], whens[0], "");
      wins_tie = LLVMBuildAnd(builder, wins_tie, beats(builder, best, true, keys[1], keys[0]), "");
      wins = LLVMBuildOr(builder, wins, wins_tie, "");
    }
    *key = LLVMBuildSelect(builder, wins, keys[1], keys[0], "");
    *when = LLVMBuildSelect(builder, wins, whens[1], whens[0], "");
  }
  LLVMValueRef zero = uc_int64(after->lanes->function, 0);
  *key = LLVMBuildExtractElement(builder, *key, zero, "");
  *when = LLVMBuildIntCast2(builder, LLVMBuildExtractElement(builder, *when, zero, ""),
                            LLVMTypeOf(zero), false, "");
}

/* If the best never changed, the first iteration stands in, and its value is dropped. */
static LLVMValueRef recompute(struct uc_pass *after, const struct carried *note,
                              LLVMValueRef when) {
  struct uc_lanes *lanes = after->lanes;
  struct uc_pass *then = uc_begin_pass(lanes, after->setup, LLVMGetInsertBlock(after->builder), 0);
  LLVMValueRef has_changed = LLVMBuildIsNotNull(after->builder, when, "");
  then->index = LLVMBuildSub(after->builder, when,
                             LLVMBuildZExt(after->builder, has_changed, LLVMTypeOf(when), ""), "");
  LLVMValueRef taken = uc_scalar(then, note->taken, 0);
  uc_end_pass(then);
  return LLVMBuildSelect(after->builder, has_changed, taken, uc_start_of(lanes->loop, note->phi),
                         "");
}

static void finish(struct uc_pass *after, void *data, LLVMValueRef *vectors,
                   LLVMValueRef *results) {
  const struct searches *searches = data;
  for (unsigned i = 0; i < searches->count; i++)
    if (searches->each[i].best == &searches->each[i])
      fold_lanes(after, &searches->each[i], &vectors[2 * i + 1], &vectors[2 * i + 2]);
  for (unsigned i = 0; i < searches->count; i++) {
    ptrdiff_t best = searches->each[i].best - searches->each;
    results[i] = best == i ? vectors[2 * i + 1]
                           : recompute(after, &searches->each[i], vectors[2 * best + 2]);
  }
}

/* Planning */

/* LLVM vectorizes a bare extreme of integers, and of reals that may not be NaNs. */
static bool hinders_llvm(const struct uc_lanes *lanes, const struct carried *carried) {
  if (carried->has_notes || is_integer(carried->phi))
    return carried->has_notes;
  LLVMValueRef test = LLVMGetOperand(uc_next_of(lanes->loop, carried->phi), 0);
  return !LLVMIsAFCmpInst(test) || !(LLVMGetFastMathFlags(test) & LLVMFastMathNoNaNs);
}

static bool plan(struct uc_lead *lead) {
  struct uc_lanes *lanes = lead->lanes;
  if (!lanes->carried_count || lanes->period > 1 || lanes->has_delays)
    return false;
  struct searches *searches = UC_NEW(lanes->pool, struct searches, 1);
  searches->count = lanes->carried_count;
  if (!examine(lanes, searches))
    return false;
  unsigned bits = 32, keys = 0;
  bool is_needed = false;
  for (const struct carried *each = searches->each; each < searches->each + searches->count; each++)
    if (each->best == each) {
      is_needed |= hinders_llvm(lanes, each);
      keys++;
      bits = uc_bits_of(lanes, LLVMTypeOf(each->phi)) > 32 ? 64 : bits;
    }
  searches->number_type =
      LLVMIntTypeInContext(LLVMGetTypeContext(LLVMTypeOf(lanes->carried[0])), bits);
  unsigned width = uc_vector_bits(lanes->function) / bits * CHAINS;
  width = width < FEWEST_LANES ? FEWEST_LANES : width;
  *lead = (struct uc_lead){.lanes = lanes,
                           .width = width,
                           .fewest = FEWEST_TRIPS,
                           .most = INT32_MAX,
                           .gain = uc_gain_of_lanes(lanes, width, CYCLES, 0),
                           .data = searches,
                           .start = start,
                           .step = step,
                           .finish = finish};
  lead->gain.growth += (int64_t)BYTES_PER_HALVING * __builtin_ctz(width) * keys;
  return is_needed && width <= FEWEST_TRIPS && !(width & (width - 1));
}

static void propose(struct uc_search *search, struct uc_loop_facts *facts) {
  uc_propose_lead(search, facts, &uc_running_best, UC_RECURRENCES, plan);
}

static bool rewrite(struct uc_function *function, struct uc_loop *loop, unsigned width) {
  (void)width;
  return uc_write_lead(function, loop, plan);
}

static bool apply(struct uc_function *function) {
  return uc_rewrite_each(function, uc_running_best.hint, rewrite);
}

static void describe(FILE *out, unsigned width) {
  fprintf(out, "vectorized with a running best in each lane (%u iterations at a time)", width);
}

const struct uc_transformation uc_running_best = {.hint = UC_HINT "best",
                                                  .outcome = "VectorizedBest",
                                                  .is_late = true,
                                                  .propose = propose,
                                                  .apply = apply,
                                                  .describe = describe};
