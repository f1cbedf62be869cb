/* Unroll-and-jam as a transformation of the planner: several iterations of an outer loop share one
 * pass through its inner loop, in vector lanes or in scalar registers. */
#include "passes/transform/jam/jam.h"
#include "passes/analysis/shapes.h"
#include "passes/hints.h"
#include "passes/llvm/lanes.h"
#include "passes/planner/transformation.h"
#include "passes/remarks/verdicts.h"
#include "passes/requests/caps.h"
#include "passes/transform/jam/shape.h"

#define HINT UC_HINT "jam"

enum { MOST_SCALAR_LANES = 8, FEWEST_VECTOR_LANES = 4 };

/* More lanes take more code, and leave more runs too short, than the estimate shows. */
static const double WIDER_MUST_GAIN = 1.08;

/* The new code computes each address from scratch, and lanes that take turns go through memory. */
static const char TIDY[] =
    "simplifycfg,early-cse,instcombine<no-verify-fixpoint>,early-cse<memssa>,loop-mssa(licm)";

extern const struct uc_transformation uc_unroll_and_jam;

static bool is_open(const struct uc_loop_facts *facts) {
  const struct uc_settings *settings = &facts->site.settings;
  bool is_free = facts->is_open && !facts->is_cold && !uc_is_set(settings, UC_UNROLL_AND_JAM) &&
                 !uc_hint(facts->loop, UC_HINT_SETTLED, 0) &&
                 !uc_hint(facts->loop, UC_HINT_REWRITTEN, 0);
  for (const struct uc_loop_facts *child = facts->children; child; child = child->sibling)
    is_free &= is_open(child);
  return is_free;
}

/* A vector of outer iterations is both vectorizing and an interchange. */
static bool allows_vectors(const struct uc_loop_facts *facts) {
  const struct uc_settings *settings = &facts->site.settings;
  bool allows = uc_value(settings, UC_VECTORIZE, true) &&
                uc_hint(facts->loop, UC_LLVM_WIDTH, 0) != 1 &&
                (!uc_is_set(settings, UC_INTERCHANGE) || uc_value(settings, UC_INTERCHANGE, 0));
  for (const struct uc_loop_facts *child = facts->children; child; child = child->sibling)
    allows &= allows_vectors(child);
  return allows;
}

static unsigned most_lanes(const struct uc_loop_facts *facts) {
  const struct uc_settings *settings = &facts->site.settings;
  unsigned most = facts->trips.max && facts->trips.max < UC_JAM_MOST_LANES ? facts->trips.max
                                                                           : UC_JAM_MOST_LANES;
  if (!uc_value(settings, facts->trips.exact ? UC_PARTIAL : UC_RUNTIME, true) ||
      !uc_value(settings, UC_REMAINDER, true))
    return 0;
  return uc_cap(facts->tree->function, facts->loop, settings, 0, UC_SHAPE_WITH_REMAINDER, most,
                &(struct uc_decision){0});
}

/* The shape that gains most, from `fewest` lanes to `most`; without lanes if there is none. */
static struct uc_jam_shape choose(struct uc_jam_nest *nest, struct uc_jam_shape fewest,
                                  unsigned most, bool has_vectors, struct uc_gain *gain) {
  struct uc_jam_shape best = {0};
  has_vectors &=
      nest->function->session->vectorizes && uc_vector_bits(nest->function) && !nest->is_sequenced;
  for (unsigned lanes = fewest.lanes; lanes <= most; lanes *= 2)
    for (int is_vector = fewest.is_vector; is_vector <= has_vectors; is_vector++) {
      if (is_vector ? lanes < FEWEST_VECTOR_LANES || lanes & (lanes - 1)
                    : lanes > MOST_SCALAR_LANES && !fewest.is_requested)
        continue;
      struct uc_jam_shape shape = {
          .lanes = lanes, .is_vector = is_vector, .is_requested = fewest.is_requested};
      struct uc_gain estimate = uc_estimate_jam(nest, &shape);
      if (estimate.speedup > gain->speedup * WIDER_MUST_GAIN) {
        *gain = estimate;
        best = shape;
      }
    }
  return best;
}

static void note_obstacle(const struct uc_loop_facts *facts, enum uc_jam_obstacle obstacle) {
  static const struct uc_obstacle_text texts[] = {
      [UC_JAM_POSSIBLE] = {"no-gain", "not jammed: that would gain too little"},
      [UC_JAM_TOO_LARGE] = {"too-large", "not jammed: the nest is too large"},
      [UC_JAM_EXIT] = {"early-exits", "not jammed: a loop of the nest can end early"},
      [UC_JAM_BRANCH] = {"control", "not jammed: outer iterations take different branches"},
      [UC_JAM_CALL] = {"call", "not jammed: it makes a call, which would have to be inlined"},
      [UC_JAM_VOLATILE] = {"volatile",
                           "not jammed: an access is volatile, atomic or of a special kind"},
      [UC_JAM_BOUND] = {"bound", "not jammed: a trip count is not known beforehand"},
      [UC_JAM_DEPENDENCE] = {"dependence", "not jammed: an outer iteration needs the one before"},
      [UC_JAM_ALIASING] = {"aliasing",
                           "not jammed: a store may overlap a load; restrict would rule that out"},
  };
  uc_record_opinion(facts->tree->function, &facts->site, UC_AS_NEST,
                    &(struct uc_decision){.obstacle = &texts[obstacle]});
}

static void propose(struct uc_search *search, struct uc_loop_facts *facts) {
  if (!facts->children || facts->tree->only_for_arrays || !is_open(facts))
    return;
  unsigned most = most_lanes(facts);
  if (most < 2 || uc_is_remainder(facts->tree->function, facts->loop))
    return;
  struct uc_jam_nest *nest = uc_analyse_jam(facts->tree->function, facts->loop, facts->tree->pool);
  note_obstacle(facts, nest->obstacle);
  if (nest->obstacle)
    return;
  struct uc_candidate best = {.gain.speedup = 1, .evidence = UC_GUARDED};
  struct uc_jam_shape shape =
      choose(nest, (struct uc_jam_shape){.lanes = 2}, most, allows_vectors(facts), &best.gain);
  if (!shape.lanes)
    return;
  /* What clang makes of a loop of constant length, only a trial can tell. */
  if (!nest->loops[uc_busiest_loop(nest)].last->count) {
    best.evidence = UC_HOPED;
    best.work = best.gain.growth / UC_BYTES_PER_INSTRUCTION;
  }
  best.plan = uc_extend(facts->tree->pool, NULL, &uc_unroll_and_jam, facts->loop, uc_pack_shape(&shape));
  uc_propose(search, best);
}

static void decline(struct uc_loop_facts *facts, const struct uc_candidate *candidate,
                    enum uc_reason reason) {
  static const struct uc_obstacle_text rounding = {
      "rounding", "not jammed: that could change floating-point results"};
  (void)candidate;
  if (reason == UC_WHY_ROUNDING)
    uc_record_opinion(facts->tree->function, &facts->site, UC_AS_NEST,
                      &(struct uc_decision){.obstacle = &rounding});
}

static void settle(struct uc_function *function, struct uc_loop *loop, void *unused) {
  (void)function;
  (void)unused;
  uc_set_flag(loop, UC_HINT_SETTLED);
}

/* The rest of the loop comes up again. */
static void peel_first(struct uc_function *function, struct uc_loop *loop, unsigned value) {
  struct uc_facts facts;
  uc_each_loop(function, loop, settle, NULL);
  struct uc_unroller *unroller = uc_unroller_new(function, loop, UC_EARLY, &facts);
  if (!facts.obstacle && uc_apply(unroller, &(struct uc_unrolling){.peel = 1}) != UC_UNCHANGED)
    uc_set_hint(loop, HINT, value);
  uc_unroller_free(unroller);
}

static bool jam(struct uc_function *function, struct uc_loop *loop, unsigned value) {
  struct uc_pool *pool = uc_pool_new();
  struct uc_jam_shape shape = uc_unpack_shape(value);
  struct uc_jam_nest *nest = uc_analyse_jam(function, loop, pool);
  bool is_possible = !nest->obstacle && !(shape.is_vector && nest->is_sequenced);
  if (is_possible && nest->skips_first && !uc_hint(loop, UC_LLVM_PEELED, 0)) {
    peel_first(function, loop, value);
  } else if (is_possible) {
    uc_each_loop(function, loop, settle, NULL);
    settle(function, loop, NULL);
    uc_build_jam(nest, &shape);
  }
  uc_pool_free(pool);
  return is_possible;
}

static bool apply(struct uc_function *function) {
  if (uc_rewrite_each(function, HINT, jam))
    uc_run_passes(function, TIDY);
  return false;
}

static void describe(FILE *out, unsigned value) {
  struct uc_jam_shape shape = uc_unpack_shape(value);
  fprintf(out, "unrolled by %u and jammed, in %s", shape.lanes,
          shape.is_vector ? "vector lanes" : "scalar registers");
  if (shape.most_trips)
    fprintf(out, ", for up to %u inner iterations", shape.most_trips);
}

static void describe_inner(FILE *out, unsigned value) {
  (void)value;
  fputs("jammed with the loop around it", out);
}

static void record_jammed(struct uc_function *function, struct uc_loop *loop, void *outer) {
  struct uc_site site = uc_site_of(loop);
  uc_record(function, &site,
            &(struct uc_decision){.action = UC_TRANSFORMED,
                                  .author = ((const struct uc_decision *)outer)->author,
                                  .outcome = "Jammed",
                                  .describe = describe_inner,
                                  .trips = uc_trips_of(function, loop).exact});
}

static void commit(struct uc_loop_facts *facts, const struct uc_plan *plan) {
  if (facts->tree->function->session->explaining &&
      uc_planned(plan, &uc_unroll_and_jam, facts->loop))
    uc_each_loop(facts->tree->function, facts->loop, record_jammed,
                 &(struct uc_decision){.author = UC_BY_HEURISTIC});
}

static void close_to_planner(struct uc_function *function, struct uc_loop *loop, void *unused) {
  (void)function;
  (void)unused;
  uc_drop_hints(loop, UC_LLVM_JAM);
  uc_set_flag(loop, UC_HINT_REWRITTEN);
}

bool uc_jam_on_request(struct uc_function *function, struct uc_loop *loop, unsigned factor,
                       bool *is_checked) {
  struct uc_pool *pool = uc_pool_new();
  uc_normalize_loops(function);
  struct uc_jam_nest *nest = uc_analyse_jam(function, loop, pool);
  if (!nest->obstacle && uc_promote_sums(nest))
    nest = uc_analyse_jam(function, loop, pool);
  struct uc_site site = uc_site_of(loop);
  struct uc_jam_shape shape = {
      .lanes = factor ? factor : FEWEST_VECTOR_LANES, .is_vector = !factor, .is_requested = true};
  if (!nest->obstacle)
    shape = choose(nest, shape, factor ? factor : UC_JAM_MOST_LANES,
                   uc_value(&site.settings, UC_VECTORIZE, true), &(struct uc_gain){0});
  bool is_possible = !nest->obstacle && shape.lanes;
  *is_checked = is_possible && nest->checks_memory;
  uc_pool_free(pool);
  if (!is_possible)
    return false;
  enum uc_layer layer = site.settings.at[factor ? UC_UNROLL_AND_JAM : UC_INTERCHANGE].layer;
  shape.fewest_trips = shape.most_trips = 0;
  struct uc_decision decision = {.action = UC_TRANSFORMED,
                                 .author = layer >= UC_SCOPE_PRAGMA ? UC_BY_PRAGMA : UC_BY_POLICY,
                                 .outcome = uc_unroll_and_jam.outcome,
                                 .describe = describe,
                                 .value = uc_pack_shape(&shape)};
  uc_record(function, &site, &decision);
  uc_each_loop(function, loop, record_jammed, &decision);
  uc_each_loop(function, loop, close_to_planner, NULL);
  close_to_planner(function, loop, NULL);
  uc_set_hint(loop, HINT, decision.value);
  return uc_rewrite_each(function, HINT, jam);
}

const struct uc_transformation uc_unroll_and_jam = {.hint = HINT,
                                                    .outcome = "UnrolledAndJammed",
                                                    .propose = propose,
                                                    .commit = commit,
                                                    .decline = decline,
                                                    .apply = apply,
                                                    .describe = describe};
