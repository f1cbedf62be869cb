#include "passes/transform/jam/choice.h"
#include "passes/analysis/shapes.h"
#include "passes/hints.h"
#include "passes/llvm/lanes.h"
#include "passes/requests/caps.h"

enum { MOST_SCALAR_LANES = 8 };

/* More lanes take more code, and leave more runs too short, than the estimate shows. */
static const double WIDER_MUST_GAIN = 1.08;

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

unsigned uc_cap_lanes(const struct uc_loop_facts *facts, unsigned lanes) {
  return uc_cap(facts->tree->function, facts->loop, &facts->site.settings, 0,
                UC_SHAPE_WITH_REMAINDER, lanes, &(struct uc_decision){0});
}

static unsigned most_lanes(const struct uc_loop_facts *facts) {
  const struct uc_settings *settings = &facts->site.settings;
  unsigned most = facts->trips.max && facts->trips.max < UC_JAM_MOST_LANES ? facts->trips.max
                                                                           : UC_JAM_MOST_LANES;
  if (!uc_value(settings, facts->trips.exact ? UC_PARTIAL : UC_RUNTIME, true) ||
      !uc_value(settings, UC_REMAINDER, true))
    return 0;
  return uc_cap_lanes(facts, most);
}

static bool can_vectorize(const struct uc_jam_nest *nest) {
  return nest->function->session->vectorizes && uc_vector_bits(nest->function) &&
         !nest->is_sequenced;
}

struct uc_jam_shape uc_choose_jam(struct uc_jam_nest *nest, struct uc_jam_shape fewest,
                                  unsigned most, bool has_vectors, struct uc_gain *gain) {
  struct uc_jam_shape best = {0};
  has_vectors &= can_vectorize(nest);
  for (unsigned lanes = fewest.lanes; lanes <= most; lanes *= 2)
    for (int is_vector = fewest.is_vector; is_vector <= has_vectors; is_vector++) {
      if (is_vector ? lanes < UC_FEWEST_VECTOR_LANES || lanes & (lanes - 1)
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

const struct uc_jam_choice *uc_jam_choice_for(struct uc_loop_facts *facts) {
  struct uc_loop_tree *tree = facts->tree;
  struct uc_jam_choice *choice = *uc_slot(tree->pool, &uc_unroll_and_jam, (uintptr_t)facts);
  if (choice)
    return choice;
  *uc_slot(tree->pool, &uc_unroll_and_jam, (uintptr_t)facts) = choice =
      UC_NEW(tree->pool, struct uc_jam_choice, 1);
  if (!facts->children || tree->only_for_arrays || !is_open(facts))
    return choice;
  choice->most_lanes = most_lanes(facts);
  if (choice->most_lanes < 2 || uc_is_remainder(tree->function, facts->loop))
    return choice;
  choice->nest = uc_analyse_jam(tree->function, facts->loop, false, tree->pool);
  choice->allows_vectors = allows_vectors(facts) && can_vectorize(choice->nest);
  choice->gain.speedup = 1;
  if (!choice->nest->obstacle)
    choice->shape = uc_choose_jam(choice->nest, (struct uc_jam_shape){.lanes = 2},
                                  choice->most_lanes, choice->allows_vectors, &choice->gain);
  return choice;
}
