/* Carries out the heuristic's marks. The same code runs on trials and on the real function, so what
 * was costed is what is built. */
#include "passes/analysis/body.h"
#include "passes/hints.h"
#include "passes/requests/caps.h"
#include "passes/rounding/rounding.h"
#include "passes/stages.h"
#include "passes/transform/narrow.h"

#define COMBINE "instcombine<no-verify-fixpoint>"

/* Enough to make the trip counts of inner loops constant once the outer one is gone. */
static const char FOLD[] = "sroa<modify-cfg>,instsimplify,simplifycfg,early-cse";

static const char CLEAN_UP[] = "sroa<modify-cfg>,early-cse<memssa>,simplifycfg," COMBINE
                               ",reassociate,loop-mssa(licm),gvn,sccp," COMBINE
                               ",adce,memcpyopt,dse,loop-mssa(licm),loop(indvars,loop-deletion),"
                               "simplifycfg<hoist-common-insts;sink-common-insts>," COMBINE;

void uc_clean_up(struct uc_function *function) { uc_run_passes(function, CLEAN_UP); }

static bool is_marked(struct uc_loop *loop) { return uc_hint(loop, UC_HINT_WHOLE, 0); }

static void count_marked(struct uc_function *function, struct uc_loop *loop, void *count) {
  (void)function;
  *(size_t *)count += is_marked(loop);
}

static size_t marked_loops(struct uc_function *function, struct uc_loop *parent) {
  size_t count = 0;
  uc_each_loop(function, parent, count_marked, &count);
  return count;
}

/* If LLVM cannot bound the loop as the simulation did, the iterations are peeled instead. That is
 * right whatever the true count, and what is left of the loop folds away. */
static void unroll_away(struct uc_function *function, struct uc_loop *loop) {
  unsigned bound = uc_hint(loop, UC_HINT_WHOLE, 0), proven = uc_trips_of(function, loop).max;
  uc_drop_hints(loop, UC_HINT_WHOLE);
  struct uc_facts facts;
  struct uc_unroller *unroller = uc_unroller_new(function, loop, UC_EARLY, &facts);
  bool can_copy = facts.obstacle == UC_NO_OBSTACLE || facts.obstacle == UC_AWAITS_INLINING;
  if (can_copy && (!proven || proven > bound ||
                   uc_apply(unroller, &(struct uc_unrolling){.count = proven}) == UC_UNCHANGED)) {
    uc_apply(unroller, &(struct uc_unrolling){.peel = bound, .final = true});
    uc_set_flag(loop, UC_HINT_SETTLED);
  }
  uc_unroller_free(unroller);
}

/* Inner loops go first if they can, as that copies less. Those whose length depends on an outer
 * loop wait for the next round. */
static void unroll_round(struct uc_function *function, struct uc_loop *parent, bool may_wait,
                         struct uc_pool *pool) {
  size_t count = 0;
  while (uc_child_loop(function, parent, count))
    count++;
  struct uc_loop **loops = UC_NEW(pool, struct uc_loop *, count);
  for (size_t i = 0; i < count; i++)
    loops[i] = uc_child_loop(function, parent, i);
  for (size_t i = 0; i < count; i++) {
    bool is_due = is_marked(loops[i]);
    unroll_round(function, loops[i], may_wait || is_due, pool);
    if (is_due && (!may_wait || uc_trips_of(function, loops[i]).exact))
      unroll_away(function, loops[i]);
  }
}

static void note_factor(struct uc_function *function, struct uc_loop *loop, void *last) {
  (void)function;
  if (uc_hint(loop, UC_HINT_FACTOR, 0))
    *(struct uc_loop **)last = loop;
}

static struct uc_loop *next_with_factor(struct uc_function *function) {
  struct uc_loop *loop = NULL;
  uc_each_loop(function, NULL, note_factor, &loop);
  return loop;
}

/* The unrolled loop and its remainder may still be vectorized, but not unrolled again. */
static void unroll_by_factor(struct uc_function *function, struct uc_loop *loop) {
  struct uc_unrolling step = {
      .count = uc_hint(loop, UC_HINT_FACTOR, 0), .runtime = true, .expensive = true, .final = true};
  uc_drop_hints(loop, UC_HINT_FACTOR);
  uc_set_flag(loop, UC_HINT_SETTLED);
  uc_count_copies(function, loop, step.count, false);
  struct uc_facts facts;
  struct uc_unroller *unroller = uc_unroller_new(function, loop, UC_EARLY, &facts);
  if (facts.obstacle == UC_NO_OBSTACLE)
    uc_apply(unroller, &step);
  uc_unroller_free(unroller);
}

static void narrow_if_marked(struct uc_function *function, struct uc_loop *loop, void *any) {
  if (uc_hint(loop, UC_HINT_NARROW, 0))
    *(bool *)any |= uc_narrow_sums(function, loop);
}

/* LLVM takes a width above 1 as leave to reorder floating-point sums, so the body is checked as it
 * finally stands. */
static void set_width(struct uc_function *function, struct uc_loop *loop, void *unused) {
  (void)unused;
  unsigned width = uc_hint(loop, UC_HINT_WIDTH, 0);
  if (width == 1 || (width && !uc_survey(function, loop).has_float))
    uc_set_hint(loop, UC_LLVM_WIDTH, width);
}

static void settle_if_marked(struct uc_function *function, struct uc_loop *loop, void *unused) {
  (void)unused;
  if (is_marked(loop) || uc_hint(loop, UC_HINT_FACTOR, 0) ||
      uc_hint(loop, UC_HINT_ROUNDED_PRODUCTS, 0))
    uc_settle_rounding(function, loop);
}

void uc_apply_plans(struct uc_function *function) {
  uc_each_loop(function, NULL, settle_if_marked, NULL);
  bool unrolled = false, narrowed = false;
  while (marked_loops(function, NULL)) {
    struct uc_pool *pool = uc_pool_new();
    uc_normalize_loops(function);
    unroll_round(function, NULL, false, pool);
    uc_pool_free(pool);
    uc_run_passes(function, FOLD);
    unrolled = true;
  }
  if (next_with_factor(function)) {
    uc_normalize_loops(function);
    for (struct uc_loop *loop; (loop = next_with_factor(function));)
      unroll_by_factor(function, loop);
    uc_run_passes(function, "loop(indvars)");
    unrolled = true;
  }
  if (unrolled)
    uc_clean_up(function);
  uc_each_loop(function, NULL, narrow_if_marked, &narrowed);
  if (narrowed)
    uc_run_passes(function, "aggressive-instcombine," COMBINE);
  uc_each_loop(function, NULL, set_width, NULL);
}
