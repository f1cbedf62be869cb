/* Varies the loop vectorizer's width and interleave count. It costs one instruction at a time, so
 * it sees neither what the code generator fuses nor that straight-line vectorizing would do better.
 */
#include "passes/analysis/shapes.h"
#include "passes/cost/cycles.h"
#include "passes/hints.h"
#include "passes/llvm/lanes.h"
#include "passes/requests/caps.h"
#include "passes/transform/table.h"

enum {
  MANY_COPIES = 8,
  /* Lanes to ask for where the vectorizer finds no width worth its while. */
  FORCED_WIDTH = 8,
  WIDEST = 64,
  /* Iterations per pass from which LLVM vectorizes the remainder too. */
  FEWEST_WITH_EPILOGUE = 16,
  /* With wider vectors than these, a pass over narrow data always has that many. */
  NARROW_VECTOR_BITS = 128,
};

/* Becomes LLVM's hint. A plan marked with that would pass for the user's, and not be pinned. */
#define HINT_INTERLEAVE UC_HINT "interleave"

static const struct uc_gain HOPED = {1.5, 0};

struct uc_loop_facts *uc_loop_to_vectorize(const struct uc_plan *plan, struct uc_loop_facts *nest) {
  if (uc_planned(plan, &uc_complete_unroll, nest->loop))
    return NULL;
  struct uc_loop_facts *rolled = NULL;
  for (struct uc_loop_facts *child = nest->children; child; child = child->sibling) {
    if (uc_planned(plan, &uc_complete_unroll, child->loop))
      continue;
    if (rolled)
      return NULL;
    rolled = child;
  }
  if (rolled)
    return uc_loop_to_vectorize(plan, rolled);
  for (; plan; plan = plan->rest)
    if (plan->loop == nest->loop && !plan->transformation->is_late)
      return NULL;
  return nest->is_open && !uc_has_vector_hints(nest->loop) && uc_looks_vectorizable(nest) ? nest
                                                                                          : NULL;
}

bool uc_holds_copies(const struct uc_loop_facts *facts) {
  return facts->children || uc_copies(facts->tree->function, facts->loop) >= MANY_COPIES;
}

/* Offers clang's own choice for refining, where there are signs that it is not the best. */
static void propose(struct uc_search *search, struct uc_loop_facts *facts) {
  if (!uc_is_plain_innermost(facts) || !uc_loop_to_vectorize(NULL, facts))
    return;
  struct uc_function *function = facts->tree->function;
  struct uc_body body = uc_survey(function, facts->loop);
  bool scatters = uc_strides(function, facts->loop, facts->loop).scattered;
  /* Sums of products of narrow data have instructions of their own. */
  bool is_dot_product = body.carried && body.multiplies && !body.stores && !scatters;
  bool may_widen = facts->trips.exact || uc_vector_bits(function) <= NARROW_VECTOR_BITS;
  if (uc_holds_copies(facts) ? scatters || uc_has_narrow_data(&body)
                             : is_dot_product && uc_has_narrow_data(&body) && may_widen)
    uc_propose(search, (struct uc_candidate){.gain = HOPED, .work = 4 * (uint64_t)body.size});
}

/* Doubles the width while that gains, at the expense of interleaving. Unless the loop is known to
 * be long, a pass takes no more iterations than it did, and short runs keep their vector code: with
 * a width imposed, LLVM adds no narrower loop for the remainder. */
static void widen(struct uc_search *search, struct uc_loop_facts *facts,
                  struct uc_candidate *candidate) {
  unsigned widest = facts->trips.exact ? facts->trips.exact
                                       : candidate->code->width * candidate->code->interleave;
  if (!facts->trips.exact && widest >= FEWEST_WITH_EPILOGUE)
    widest = 0;
  /* Outer loops run long, as a rule. */
  if (uc_holds_copies(facts))
    widest = facts->trips.max ? facts->trips.max : WIDEST;
  struct uc_pool *pool = facts->tree->pool;
  const struct uc_plan *base = candidate->plan, *plan;
  do {
    const struct uc_machine_code *code = candidate->code;
    if (code->vectorized_loops != 1 || !code->width || 2 * code->width > widest ||
        2 * code->width > WIDEST)
      return;
    plan = uc_extend(pool, base, &uc_vector_width, facts->loop, 2 * code->width);
    plan = uc_extend(pool, plan, &uc_interleave, facts->loop, (code->interleave + 1) / 2);
  } while (uc_improve(search, candidate, plan, true));
}

static void refine_width(struct uc_search *search, struct uc_loop_facts *nest,
                         struct uc_candidate *candidate) {
  struct uc_loop_facts *facts = uc_loop_to_vectorize(candidate->plan, nest);
  if (!facts)
    return;
  struct uc_function *function = nest->tree->function;
  struct uc_pool *pool = nest->tree->pool;
  struct uc_loop *loop = facts->loop;
  struct uc_body body = uc_survey(function, loop);
  if (candidate->code->vectorized_loops) {
    struct uc_candidate scalar = *candidate;
    if (uc_holds_copies(facts) && (uc_strides(function, loop, loop).scattered || body.uses_locals))
      uc_improve(search, &scalar, uc_extend(pool, scalar.plan, &uc_vector_width, loop, 1), false);
  } else if (facts->children && !body.has_float && !body.carried &&
             candidate->code->is_vectorizable) {
    /* A width in the metadata would license reordering of floating-point sums. */
    uc_improve(search, candidate,
               uc_extend(pool, candidate->plan, &uc_vector_width, loop, FORCED_WIDTH), true);
  }
}

static void refine_interleave(struct uc_search *search, struct uc_loop_facts *nest,
                              struct uc_candidate *candidate) {
  struct uc_loop_facts *facts = uc_loop_to_vectorize(candidate->plan, nest);
  if (!facts)
    return;
  struct uc_body body = uc_survey(nest->tree->function, facts->loop);
  if (uc_has_narrow_data(&body))
    widen(search, facts, candidate);
  if (candidate->code->interleave > 1 && uc_spills(candidate->code) && uc_holds_copies(facts))
    uc_improve(search, candidate,
               uc_extend(nest->tree->pool, candidate->plan, &uc_interleave, facts->loop, 1), true);
}

/* LLVM takes a width above 1 as leave to reorder floating-point sums, so the body is checked as it
 * finally stands. */
static void set_width(struct uc_function *function, struct uc_loop *loop, void *unused) {
  (void)unused;
  unsigned width = uc_hint(loop, UC_HINT_WIDTH, 0);
  if (width == 1 || (width && !uc_survey(function, loop).has_float))
    uc_set_hint(loop, UC_LLVM_WIDTH, width);
}

static bool apply(struct uc_function *function) {
  uc_each_loop(function, NULL, set_width, NULL);
  return false;
}

static void set_interleave(struct uc_function *function, struct uc_loop *loop, void *unused) {
  (void)function;
  (void)unused;
  unsigned count = uc_hint(loop, HINT_INTERLEAVE, 0);
  if (count)
    uc_set_hint(loop, UC_LLVM_INTERLEAVE, count);
}

static bool apply_interleave(struct uc_function *function) {
  uc_each_loop(function, NULL, set_interleave, NULL);
  return false;
}

static void describe_width(FILE *out, unsigned width) { fprintf(out, "vector width %u", width); }
static void describe_interleave(FILE *out, unsigned count) { fprintf(out, "interleave %u", count); }

const struct uc_transformation uc_vector_width = {.hint = UC_HINT_WIDTH,
                                                  .is_late = true,
                                                  .propose = propose,
                                                  .refine = refine_width,
                                                  .apply = apply,
                                                  .describe = describe_width};

const struct uc_transformation uc_interleave = {.hint = HINT_INTERLEAVE,
                                                .is_late = true,
                                                .refine = refine_interleave,
                                                .apply = apply_interleave,
                                                .describe = describe_interleave};
