/* Keeps a loop as it is written where a vector loop or copies of the body, with the tests that lead
 * to them, would cost more than they save: it is too short, or it hardly ever runs. */
#include "passes/analysis/shapes.h"
#include "passes/hints.h"
#include "passes/llvm/frequencies.h"
#include "passes/remarks/verdicts.h"
#include "passes/requests/request.h"
#include "passes/transform/rewriting.h"
#include "passes/transform/table.h"

enum {
  /* The step's value, which is otherwise a bound on the trip count. */
  ON_COLD_PATH = UINT16_MAX,
  /* In blocks after the loop. */
  FARTHEST_CALL = 3,
};

/* Entries to a loop per call of its function. LLVM gives a path to a cold call about 1 in 17. */
static const double RARELY = 0.1;

/* What skipping the way to the vector loop may gain on a short run, and the code that goes. */
static const struct uc_gain HOPED = {2, -100};

/* LLVM finds no bound for a loop from `n & ~3` to `n`, which is how a hand-unrolled loop ends. */
static unsigned tail_bound(struct uc_function *function, struct uc_loop *loop) {
  UC_EACH_INSTRUCTION(each, loop) {
    if (!LLVMIsAICmpInst(each.at))
      continue;
    LLVMValueRef counter = uc_without_casts(LLVMGetOperand(each.at, 0));
    if (uc_constant_of(counter, LLVMAdd) != 1 || !uc_is_induction(function, counter) ||
        !LLVMIsAPHINode(counter = LLVMGetOperand(counter, 0)))
      continue;
    for (unsigned i = 0; i < LLVMCountIncoming(counter); i++) {
      LLVMValueRef start = uc_without_casts(LLVMGetIncomingValue(counter, i));
      /* The mask may have lost its sign bit. */
      uint32_t cleared = ~uc_constant_of(start, LLVMAnd) & INT32_MAX;
      if (cleared < UC_SHORT_LOOP && uc_without_casts(LLVMGetOperand(start, 0)) ==
                                         uc_without_casts(LLVMGetOperand(each.at, 1)))
        return cleared;
    }
  }
  return 0;
}

static bool calls_cold_function(LLVMBasicBlockRef block) {
  static const char COLD[] = "cold";
  unsigned kind = LLVMGetEnumAttributeKindForName(COLD, sizeof COLD - 1);
  for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
    if (LLVMIsACallInst(at) && LLVMIsAFunction(LLVMGetCalledValue(at)) &&
        LLVMGetEnumAttributeAtIndex(LLVMGetCalledValue(at), LLVMAttributeFunctionIndex, kind))
      return true;
  return false;
}

/* A path that is merely unlikely may do much work when it runs, as in refilling a buffer. One that
 * goes on to a cold function reports trouble. */
static bool prepares_cold_call(const struct uc_loop_facts *facts) {
  LLVMBasicBlockRef block = uc_latch_of(facts->loop);
  LLVMValueRef end = block ? LLVMGetBasicBlockTerminator(block) : NULL;
  if (!end || !LLVMIsABranchInst(end) || !uc_leaves(facts->loop, end))
    return false;
  block = LLVMGetSuccessor(end, uc_loop_contains(facts->loop, LLVMGetSuccessor(end, 0)));
  for (unsigned i = 0; !calls_cold_function(block); i++) {
    end = LLVMGetBasicBlockTerminator(block);
    if (i == FARTHEST_CALL || LLVMGetNumSuccessors(end) != 1)
      return false;
    block = LLVMGetSuccessor(end, 0);
  }
  struct uc_frequencies *frequencies = uc_frequencies_new(facts->tree->function);
  bool is_rare = uc_entry_frequency(frequencies, facts->loop) < RARELY;
  uc_frequencies_free(frequencies);
  return is_rare;
}

static void propose_rolled(struct uc_search *search, struct uc_loop_facts *facts, unsigned bound,
                           struct uc_candidate candidate) {
  struct uc_pool *pool = facts->tree->pool;
  const struct uc_plan *plan = uc_extend(pool, NULL, &uc_keep_rolled, facts->loop, bound);
  plan = uc_extend(pool, plan, &uc_vector_width, facts->loop, 1);
  candidate.plan = uc_extend(pool, plan, &uc_interleave, facts->loop, 1);
  uc_propose(search, candidate);
}

static void propose(struct uc_search *search, struct uc_loop_facts *facts) {
  struct uc_function *function = facts->tree->function;
  struct uc_loop *loop = facts->loop;
  const struct uc_trips *trips = &facts->trips;
  if (!uc_is_plain_innermost(facts) || uc_has_vector_hints(loop))
    return;
  if (trips->countable && (!trips->exact || trips->exact > UC_SHORT_LOOP) &&
      prepares_cold_call(facts)) {
    propose_rolled(search, facts, ON_COLD_PATH,
                   (struct uc_candidate){.gain = {1, HOPED.growth}, .evidence = UC_MODELLED});
    return;
  }
  if (trips->exact || !uc_has_plain_body(function, loop, trips))
    return;
  unsigned bound = tail_bound(function, loop);
  /* Its vector code could hardly ever run. */
  enum uc_evidence evidence = bound ? UC_MODELLED : UC_HOPED;
  if (!bound && trips->max >= UC_FEWEST_VECTOR_TRIPS && trips->max <= UC_SHORT_LOOP &&
      uc_survey(function, loop).stores)
    bound = trips->max;
  if (bound)
    propose_rolled(search, facts, bound,
                   (struct uc_candidate){.gain = HOPED, .evidence = evidence});
}

static void describe(FILE *out, unsigned bound) {
  (void)bound;
  fputs("keep rolled", out);
}

static void record(struct uc_function *function, struct uc_loop_facts *facts,
                   const struct uc_candidate *chosen) {
  struct uc_gain gain = chosen->evidence == UC_TRIED ? chosen->gain : (struct uc_gain){0};
  unsigned bound = uc_planned(chosen->plan, &uc_keep_rolled, facts->loop);
  uc_record_opinion(
      function, &facts->site, UC_ROLLED,
      &(struct uc_decision){.author = UC_BY_HEURISTIC,
                            .reason = bound == ON_COLD_PATH ? UC_WHY_COLD : UC_WHY_SHORT,
                            .reached = bound,
                            .speedup = gain.speedup,
                            .growth = gain.growth});
}

const struct uc_transformation uc_keep_rolled = {
    .hint = UC_HINT_ROLLED, .propose = propose, .describe = describe, .record = record};
