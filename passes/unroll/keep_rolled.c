/* Holds LLVM back from complete unrolling that does harm: into copies of a call, before the
 * vectorizer can act, or into spills. */
#include "passes/analysis/shapes.h"
#include "passes/cost/cycles.h"
#include "passes/growth/claims.h"
#include "passes/hints.h"
#include "passes/planner/budget.h"
#include "passes/planner/objective.h"
#include "passes/planner/trials.h"
#include "passes/remarks/verdicts.h"
#include "passes/rounding/rounding.h"
#include "passes/transform/lanes/lanes.h"
#include "passes/transform/table.h"
#include "passes/unroll/unroll.h"
#include <math.h>

enum {
  /* Shorter loops are left to LLVM: little is at stake. */
  SHORTEST_HELD = 8,
  /* A body of up to this size per call is little but the call. */
  SIZE_AROUND_CALL = 12,
  /* A larger enclosing loop would drown the difference, and cost much to try. */
  LARGEST_CONTEXT = 200,
  /* A loop that ends all spills, in this many times less code, need only be about as fast. */
  SPILL_FREE_SHRINKAGE = 3,
};

static const double SPILL_FREE_SPEED = 0.88;
/* What vectorizing a short row is taken to gain, before the planner has seen it. */
static const double USUAL_ROW_SPEEDUP = 2;

/* A library's comparison of a given string with each name of a table. One that also takes a length
 * may become a few instructions once that is a constant. */
static bool compares_with_unknown(struct uc_loop *loop, LLVMValueRef call) {
  bool has_unknown = false;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    LLVMValueRef argument = LLVMGetOperand(call, i);
    if (LLVMGetTypeKind(LLVMTypeOf(argument)) != LLVMPointerTypeKind)
      return false;
    has_unknown |= !uc_is_inside(loop, argument) && !LLVMIsAConstant(argument);
  }
  return has_unknown && LLVMIsDeclaration(LLVMGetCalledValue(call));
}

/* Only calls that stay whatever their arguments are: others may fold, or be inlined, if unrolled.
 */
static bool repeats_a_call(struct uc_visit *visit, const struct uc_body *body) {
  if (!body->calls || body->branches || visit->facts.trips.exact <= SHORTEST_HELD ||
      visit->facts.size > SIZE_AROUND_CALL * body->calls)
    return false;
  UC_EACH_INSTRUCTION(each, visit->loop) {
    if (uc_is_real_call(visit->function, each.at) &&
        (!LLVMIsAFunction(LLVMGetCalledValue(each.at)) || uc_is_foldable_call(each.at) ||
         !(uc_has_effects(each.at) ? !uc_loop_block(visit->loop, 1)
                                   : compares_with_unknown(visit->loop, each.at))))
      return false;
  }
  return true;
}

/* Once unrolled, only straight-line vectorizing is left, which can neither turn branches into masks
 * nor test at run time whether pointers overlap. */
static bool needs_loop_vectorizer(struct uc_visit *visit, const struct uc_body *body) {
  return visit->function->session->vectorizes && !body->has_vectors && !body->carried &&
         body->stores && (body->branches || body->may_overlap) &&
         !uc_strides(visit->function, visit->loop, visit->loop).scattered;
}

/* Once unrolled, loads that the enclosing loop does not move are hoisted, each into a register. */
static bool may_spill(struct uc_visit *visit, const struct uc_body *body) {
  struct uc_loop *parent = uc_parent_loop(visit->loop);
  return parent && body->has_vectors &&
         uc_strides(visit->function, visit->loop, parent).invariant * visit->facts.trips.exact +
                 body->carried >
             uc_register_count(visit->function, true);
}

static bool may_keep(struct uc_visit *visit) {
  const struct uc_settings *settings = &visit->site.settings;
  /* Who sets these has said how far to unroll. */
  return !uc_is_set(settings, UC_THRESHOLD) && !uc_is_set(settings, UC_FULL_MAX_COUNT) &&
         visit->facts.trips.exact && !uc_hint(visit->loop, UC_LLVM_VECTORIZED, 0) &&
         uc_is_open(visit->function, visit->loop, &visit->site);
}

/* A short row between pointers that may overlap, or the loop over such rows. */
static bool awaits_row_vectorizer(struct uc_visit *visit) {
  struct uc_function *function = visit->function;
  struct uc_loop *child = uc_child_loop(function, visit->loop, 0);
  struct uc_loop *row = child ? child : visit->loop;
  if (visit->point == UC_LATE || uc_loop_block(row, 1) || uc_child_loop(function, visit->loop, 1) ||
      (child ? !uc_hint(child, UC_HINT_ROLLED, 0)
             : visit->facts.trips.exact < UC_FEWEST_VECTOR_TRIPS) ||
      visit->facts.trips.early_exits || !may_keep(visit) || uc_is_cold(function, row))
    return false;
  bool was_aside = uc_ask_aside(function, true);
  bool is_row = uc_is_short_row(function, row, &visit->site.settings);
  uc_ask_aside(function, was_aside);
  return is_row && !uc_rounding_depends_on_loops(function);
}

static enum uc_reason find_harm(struct uc_visit *visit) {
  if (visit->facts.trips.exact < SHORTEST_HELD || uc_child_loop(visit->function, visit->loop, 0) ||
      !may_keep(visit))
    return UC_NO_REASON;
  struct uc_body body = uc_survey(visit->function, visit->loop);
  /* An operand of inline assembly may have to be a constant. */
  if (body.has_assembly)
    return UC_NO_REASON;
  if (body.calls)
    return repeats_a_call(visit, &body) ? UC_WHY_CALLS : UC_NO_REASON;
  if (body.uses_locals || body.uses_tables || visit->facts.trips.early_exits)
    return UC_NO_REASON;
  return needs_loop_vectorizer(visit, &body) ? UC_WHY_VECTORIZES
         : may_spill(visit, &body)           ? UC_WHY_SPILLS
                                             : UC_NO_REASON;
}

/* Nothing can be pinned before inlining is over, so a loop that may bear on rounding goes clang's
 * way. */
enum uc_reason uc_harm_of_unrolling(struct uc_visit *visit) {
  enum uc_reason harm = find_harm(visit);
  return harm && !uc_rounding_depends_on_loops(visit->function) ? harm : UC_NO_REASON;
}

/* The model overrates what spilling code gains from dropping its loop's few instructions. */
static bool ends_spills(const struct uc_machine_code *clangs, const struct uc_candidate *rolled) {
  return !uc_spills(rolled->code) && uc_spills(clangs) &&
         rolled->code->bytes * SPILL_FREE_SHRINKAGE <= clangs->bytes &&
         rolled->gain.speedup >= SPILL_FREE_SPEED;
}

static bool wins_rolled(struct uc_visit *visit) {
  struct uc_function *function = visit->function;
  struct uc_loop *parent = uc_parent_loop(visit->loop);
  bool takes_parent = parent && !uc_child_loop(function, parent, 1) &&
                      uc_survey(function, parent).size <= LARGEST_CONTEXT;
  /* Two trials, one of them unrolled. */
  if (!uc_spend(function, &visit->site.settings, 0) ||
      !uc_spend(function, &visit->site.settings,
                (uint64_t)visit->facts.size * visit->facts.trips.exact))
    return false;
  struct uc_trials trials = {.function = function,
                             .nest = takes_parent ? parent : visit->loop,
                             .site = &visit->site,
                             .point = UC_EARLY,
                             .pool = uc_pool_new()};
  bool wins = false;
  if (uc_begin_trials(&trials)) {
    struct uc_objective objective = uc_objective_for(1, &visit->site.settings);
    struct uc_candidate rolled = {
        .plan = uc_extend(trials.pool, NULL, &uc_keep_rolled, visit->loop, 1)};
    wins = uc_try(&trials, &rolled) &&
           (uc_value_of(&objective, &rolled) > 0 || ends_spills(trials.clangs, &rolled));
    visit->decision.speedup = wins ? rolled.gain.speedup : 0;
    visit->decision.growth = wins ? rolled.gain.growth : 0;
    uc_end_trials(&trials);
  }
  uc_pool_free(trials.pool);
  return wins;
}

/* Even a loop that is smaller rolled may let its function be inlined in more places. The claim
 * covers what the planner goes on to do with the loop. */
static bool has_room(struct uc_visit *visit, enum uc_reason reason) {
  struct uc_decision *decision = &visit->decision;
  struct uc_gain tried = {decision->speedup, decision->growth};
  int64_t body = (int64_t)visit->facts.size * UC_BYTES_PER_INSTRUCTION;
  struct uc_candidate rolled = {.gain = tried, .evidence = UC_MODELLED};
  if (!tried.speedup)
    rolled.gain = reason == UC_WHY_CALLS
                      ? (struct uc_gain){1, body - body * visit->facts.trips.exact}
                      : (struct uc_gain){USUAL_ROW_SPEEDUP, body};
  struct uc_objective objective = uc_objective_for(1, &visit->site.settings);
  rolled.value = fmax(uc_value_of(&objective, &rolled), objective.byte_price);
  if (uc_may_grow(visit->function, &rolled, NULL))
    return true;
  uc_record_refusal(visit->function, &visit->site, tried);
  decision->speedup = 0;
  decision->growth = 0;
  return false;
}

bool uc_keeps_rolled(struct uc_visit *visit) {
  bool is_row = awaits_row_vectorizer(visit);
  enum uc_reason reason = is_row ? UC_WHY_VECTORIZES : uc_harm_of_unrolling(visit);
  bool can_try = visit->point == UC_EARLY && !visit->function->session->in_trial;
  if (!reason || (reason != UC_WHY_CALLS && !is_row && !(can_try && wins_rolled(visit))) ||
      !has_room(visit, reason))
    return false;
  uc_set_hint(visit->loop, UC_HINT_ROLLED, 1);
  visit->decision.author = UC_BY_HEURISTIC;
  visit->decision.reason = reason;
  uc_suggest(&visit->decision, UC_UNROLL, UC_UNROLL_FULL);
  uc_record_opinion(visit->function, &visit->site, UC_ROLLED, &visit->decision);
  return true;
}

bool uc_stays_rolled(struct uc_visit *visit) {
  if (!uc_hint(visit->loop, UC_HINT_ROLLED, 0) || uc_hint(visit->loop, UC_LLVM_VECTORIZED, 0))
    return false;
  /* Inlining may have shown that the loop's pointers are locals, or cannot overlap. */
  if (visit->point == UC_LATE || visit->function->session->in_trial ||
      awaits_row_vectorizer(visit) || uc_harm_of_unrolling(visit))
    return true;
  uc_drop_hints(visit->loop, UC_HINT_ROLLED);
  return false;
}
