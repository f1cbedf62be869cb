/* Estimates each loop's share of its function's time. Branches are weighed by LLVM's block
 * frequencies, so hints, calls of cold functions and profiles all count. Without a profile LLVM
 * gives every loop the same trip count, and what is known here takes its place. */
#include "passes/analysis/shapes.h"
#include "passes/llvm/frequencies.h"
#include "passes/planner/facts.h"
#include <math.h>

enum {
  /* A guess for a loop of unknown length. */
  UNKNOWN_TRIPS = 100,
  REMAINDER_TRIPS = 2,
  /* A smaller pitch is more likely that of interleaved channels, or of a sliding window. */
  NARROWEST_ROW = 8,
  /* Instructions that a callee is assumed to run. */
  CALL_WORK = 40,
};

/* A loop that walks along the rows of an array ends before the next row begins. */
static double guess_trips(const struct uc_loop_facts *facts) {
  struct uc_function *function = facts->tree->function;
  double trips = UNKNOWN_TRIPS;
  UC_EACH_INSTRUCTION(each, facts->loop) {
    int64_t step, pitch;
    if (facts->parent && !facts->children && LLVMIsAStoreInst(each.at) &&
        uc_stride(function, facts->loop, uc_address_of(each.at), &step) && step > 0 &&
        uc_stride(function, facts->parent->loop, uc_address_of(each.at), &pitch) &&
        pitch >= NARROWEST_ROW * step)
      trips = fmin(trips, (double)pitch / (double)step);
  }
  return trips;
}

static double trips_of(const struct uc_loop_facts *facts) {
  if (facts->decision.estimate.iterations)
    return facts->decision.estimate.iterations;
  if (uc_is_remainder(facts->tree->function, facts->loop))
    return REMAINDER_TRIPS;
  struct uc_trips trips = uc_likely_trips(facts->tree->function, facts->loop);
  return trips.exact                              ? trips.exact
         : trips.max && trips.max < UNKNOWN_TRIPS ? trips.max
                                                  : guess_trips(facts);
}

static double work_of(struct uc_function *function, LLVMBasicBlockRef block) {
  double work = 0;
  for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
    work += uc_is_real_call(function, at) ? CALL_WORK : !uc_is_marker(at);
  return work;
}

/* `scale` corrects LLVM's frequencies for the trip counts of the loops around. */
static double time_loops(struct uc_loop_facts *first, struct uc_frequencies *llvms, double scale) {
  double total = 0;
  for (struct uc_loop_facts *each = first; each; each = each->sibling) {
    struct uc_function *function = each->tree->function;
    double inside = scale;
    if (!uc_has_profile(function))
      inside *= trips_of(each) * uc_entry_frequency(llvms, each->loop) /
                uc_block_frequency(llvms, uc_loop_block(each->loop, 0));
    each->time = time_loops(each->children, llvms, inside);
    LLVMBasicBlockRef block;
    for (size_t i = 0; (block = uc_loop_block(each->loop, i)); i++)
      if (uc_loop_of(function, block) == each->loop)
        each->time += inside * uc_block_frequency(llvms, block) * work_of(function, block);
    total += each->time;
  }
  return total;
}

static void divide(struct uc_loop_facts *first, double total) {
  for (; first; first = first->sibling) {
    first->time /= total;
    divide(first->children, total);
  }
}

static void share_out_time(struct uc_loop_tree *tree) {
  struct uc_function *function = tree->function;
  struct uc_frequencies *llvms = uc_frequencies_new(function);
  double total = time_loops(tree->first, llvms, 1);
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function->ir); block;
       block = LLVMGetNextBasicBlock(block))
    if (!uc_loop_of(function, block))
      total += uc_block_frequency(llvms, block) * work_of(function, block);
  uc_frequencies_free(llvms);
  divide(tree->first, total);
  tree->has_weights = true;
  tree->size = uc_function_size(function->ir);
}

double uc_weight_of(struct uc_loop_facts *facts) {
  if (facts->is_cold)
    return 0;
  if (uc_profiled_hot(facts->tree->function, facts->loop))
    return 1;
  if (!facts->tree->has_weights)
    share_out_time(facts->tree);
  return fmin(1, facts->time);
}
