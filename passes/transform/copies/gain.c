/* A count of instructions stands in for time. It is coarse, so only a clear gain counts; and how a
 * copy is best unrolled is left to the planner and its trials. */
#include "passes/transform/copies/gain.h"
#include "passes/analysis/shapes.h"
#include "passes/hints.h"
#include "passes/planner/facts.h"
#include "passes/planner/objective.h"
#include "passes/requests/request.h"
#include <math.h>

#define GENERAL_SIZE UC_HINT "general_size"
#define GENERAL_TRIPS UC_HINT "general_trips"

enum {
  /* Instructions that a loop of unknown length spends on each iteration, and on starting. */
  PER_ITERATION = 2,
  PER_ENTRY = 8,
  /* A vectorized one also chooses among its versions, and adds up its lanes. */
  PER_VECTOR_ENTRY = 20,
  /* From this many iterations on, a plain loop runs in vectors whether its count is known or not.
   */
  VECTOR_TRIPS = 16,
  /* What vectors gain there; and in a shorter loop of known length, or in the loop around it. */
  VECTOR_SPEEDUP = 4,
  LEAST_VECTOR_SPEEDUP = 2,
  /* LLVM unrolls a loop of this size by itself. */
  SMALL_UNROLL = 150,
};

static const double CLEAR_SPEEDUP = 1.5;

bool uc_may_specialize(struct uc_function *function, struct uc_loop *loop) {
  struct uc_site site = uc_site_of(loop);
  return uc_value(&site.settings, UC_SPECIALIZE, true) && uc_is_open(function, loop, &site) &&
         !uc_is_cold(function, loop);
}

static bool has_plain_body(struct uc_function *function, struct uc_loop *loop) {
  struct uc_trips trips = uc_trips_of(function, loop);
  return uc_has_plain_body(function, loop, &trips);
}

static bool frees_outer_loop(struct uc_function *function, struct uc_loop *nest) {
  struct uc_loop *outer = uc_parent_loop(nest);
  return outer && !uc_child_loop(function, outer, 1) && has_plain_body(function, outer) &&
         !uc_strides(function, outer, outer).scattered;
}

/* Sums of floating-point numbers stay in order, so vectors do little for them. */
static bool suits_vectors(struct uc_function *function, struct uc_loop *loop) {
  struct uc_body body = uc_survey(function, loop);
  return has_plain_body(function, loop) && !(body.has_float && body.carried) &&
         !uc_strides(function, loop, loop).scattered;
}

struct uc_times uc_times_of(struct uc_function *function, const struct uc_run *run) {
  struct uc_loop *inner = run->nest;
  while (uc_child_loop(function, inner, 0))
    inner = uc_child_loop(function, inner, 0);
  bool is_plain = suits_vectors(function, inner);
  bool is_long = run->longest >= VECTOR_TRIPS;
  struct uc_times times = {run->before + PER_ITERATION * run->iterations + PER_ENTRY * run->entries,
                           fmax(1, run->after)};
  if (is_plain && is_long)
    times.general = run->before / VECTOR_SPEEDUP + PER_VECTOR_ENTRY * run->entries;
  /* Iterations that a table has made unlike each other no longer share a vector. */
  if (is_plain && is_long && !run->reads_table)
    times.copy /= VECTOR_SPEEDUP;
  else if ((is_plain && run->longest >= UC_SHORT_LOOP && !run->reads_table) ||
           (run->entries && frees_outer_loop(function, run->nest)))
    times.copy /= LEAST_VECTOR_SPEEDUP;
  return times;
}

static double value_of(struct uc_gain gain, double weight, const struct uc_settings *settings) {
  struct uc_objective objective = uc_objective_for(weight, settings);
  return uc_value_of(&objective, &(struct uc_candidate){.gain = gain, .evidence = UC_MODELLED});
}

bool uc_copy_pays(struct uc_gain gain, double weight, const struct uc_settings *settings) {
  return gain.speedup >= CLEAR_SPEEDUP && value_of(gain, weight, settings) > 0;
}

static void note_general(struct uc_function *function, struct uc_loop *loop, void *unused) {
  (void)unused;
  uc_set_hint(loop, GENERAL_TRIPS, uc_trips_of(function, loop).exact);
  uc_set_hint(loop, GENERAL_SIZE, uc_loop_block(loop, 1) ? 0 : uc_survey(function, loop).size);
}

void uc_note_general_loops(struct uc_function *function) {
  uc_each_loop(function, NULL, note_general, NULL);
}

/* Returns 1 if the nest is not unrolled, or owes nothing to the constants. */
static double speedup_unrolled(const struct uc_loop_facts *facts) {
  const struct uc_estimate *estimate = &facts->decision.estimate;
  if (!facts->fits || !facts->is_whole || estimate->calls ||
      !(facts->is_wanted || estimate->after <= SMALL_UNROLL))
    return 1;
  struct uc_run run = {.nest = facts->loop,
                       .before = (double)estimate->before,
                       .after = (double)estimate->after,
                       .reads_table = estimate->table_loads};
  for (const struct uc_member *member = facts->members; member; member = member->next) {
    if (!uc_child_loop(facts->tree->function, member->loop, 0))
      run.longest = fmax(run.longest, member->most_iterations);
    if (!uc_hint(member->loop, GENERAL_TRIPS, 1)) {
      run.entries += member->entries;
      run.iterations += member->iterations;
    }
  }
  if ((!run.entries || facts->decision.is_bound) && !estimate->table_loads)
    return 1;
  struct uc_times times = uc_times_of(facts->tree->function, &run);
  return times.general / times.copy;
}

/* The loop's own gain, as if it were alone in its function. */
static struct uc_gain own_gain(struct uc_loop_facts *facts) {
  struct uc_function *function = facts->tree->function;
  if (!uc_may_specialize(function, facts->loop) || !uc_weight_of(facts))
    return (struct uc_gain){.speedup = 1};
  struct uc_gain gain = {speedup_unrolled(facts),
                         (int64_t)facts->decision.estimate.after * UC_BYTES_PER_INSTRUCTION};
  if (gain.speedup <= 1)
    gain = (struct uc_gain){.speedup = (double)uc_hint(facts->loop, GENERAL_SIZE, 0) /
                                       fmax(1, uc_survey(function, facts->loop).size)};
  /* `time` is a share of the copy's time. */
  gain.speedup = 1 + facts->time * fmax(0, gain.speedup - 1);
  return gain;
}

static struct uc_gain best_gain(struct uc_loop_facts *first) {
  struct uc_gain sum = {.speedup = 1};
  for (struct uc_loop_facts *facts = first; facts; facts = facts->sibling) {
    struct uc_gain own = own_gain(facts), inner = best_gain(facts->children);
    const struct uc_settings *settings = &facts->site.settings;
    if (value_of(inner, 1, settings) > value_of(own, 1, settings))
      own = inner;
    sum = (struct uc_gain){sum.speedup + own.speedup - 1, sum.growth + own.growth};
  }
  return sum;
}

struct uc_gain uc_gain_of_constants(struct uc_function *function) {
  struct uc_loop_tree tree = {.function = function, .pool = uc_pool_new()};
  uc_gather_quietly(&tree);
  struct uc_gain gain = best_gain(tree.first);
  uc_pool_free(tree.pool);
  return gain;
}

double uc_weight_in_function(struct uc_function *function, struct uc_loop *loop) {
  struct uc_loop_tree tree = {.function = function, .pool = uc_pool_new()};
  uc_gather_quietly(&tree);
  double weight = uc_weight_of(uc_facts_of(&tree, loop));
  uc_pool_free(tree.pool);
  return weight;
}
