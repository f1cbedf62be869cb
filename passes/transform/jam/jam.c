/* Unroll-and-jam as a transformation of the planner: several iterations of an outer loop share one
 * pass through its inner loop, in vector lanes or in scalar registers. */
#include "passes/transform/jam/jam.h"
#include "passes/analysis/shapes.h"
#include "passes/hints.h"
#include "passes/planner/transformation.h"
#include "passes/remarks/verdicts.h"
#include "passes/transform/jam/choice.h"

#define HINT UC_HINT "jam"

/* The new code computes each address from scratch, and lanes that take turns go through memory. */
static const char TIDY[] =
    "simplifycfg,early-cse,instcombine<no-verify-fixpoint>,early-cse<memssa>,loop-mssa(licm)";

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
  const struct uc_jam_choice *choice = uc_jam_choice_for(facts);
  const struct uc_jam_nest *nest = choice->nest;
  if (nest)
    note_obstacle(facts, nest->obstacle);
  if (!nest || !choice->shape.lanes)
    return;
  struct uc_candidate best = {.gain = choice->gain, .evidence = UC_GUARDED};
  /* What clang makes of a loop of constant length, only a trial can tell. */
  if (!nest->loops[uc_busiest_loop(nest)].last->count) {
    best.evidence = UC_HOPED;
    best.work = best.gain.growth / UC_BYTES_PER_INSTRUCTION;
  }
  best.plan = uc_extend(facts->tree->pool, NULL, &uc_unroll_and_jam, facts->loop,
                        uc_pack_shape(&choice->shape));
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

void uc_settle_nest(struct uc_function *function, struct uc_loop *loop) {
  uc_each_loop(function, loop, settle, NULL);
  settle(function, loop, NULL);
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
  struct uc_jam_nest *nest = uc_analyse_jam(function, loop, shape.tile, pool);
  bool is_possible = !nest->obstacle && !(shape.is_vector && nest->is_sequenced);
  if (is_possible && nest->skips_first && !uc_hint(loop, UC_LLVM_PEELED, 0)) {
    peel_first(function, loop, value);
  } else if (is_possible) {
    uc_settle_nest(function, loop);
    uc_build_jam(nest, &shape);
  }
  uc_pool_free(pool);
  return is_possible;
}

void uc_apply_jams(struct uc_function *function, const char *hint,
                   bool (*rewrite)(struct uc_function *, struct uc_loop *, unsigned value)) {
  if (uc_rewrite_each(function, hint, rewrite))
    uc_run_passes(function, TIDY);
}

static bool apply(struct uc_function *function) {
  uc_apply_jams(function, HINT, jam);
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
      (uc_planned(plan, &uc_unroll_and_jam, facts->loop) ||
       uc_planned(plan, &uc_register_tile, facts->loop)))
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
  struct uc_jam_nest *nest = uc_analyse_jam(function, loop, false, pool);
  if (!nest->obstacle && uc_promote_sums(nest))
    nest = uc_analyse_jam(function, loop, false, pool);
  struct uc_site site = uc_site_of(loop);
  struct uc_jam_shape shape = {.lanes = factor ? factor : UC_FEWEST_VECTOR_LANES,
                               .is_vector = !factor,
                               .is_requested = true};
  if (!nest->obstacle)
    shape = uc_choose_jam(nest, shape, factor ? factor : UC_JAM_MOST_LANES,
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
