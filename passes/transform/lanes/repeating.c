/* Vectorizes a loop with values that repeat, as `key[i % 4]` or a counter that wraps do. A pass
 * takes whole periods, so each lane sees the same value in every pass. That is also so for a
 * pointer that the loop reads anew from a structure, where a store might have changed it. */
#include "passes/hints.h"
#include "passes/transform/lanes/lead.h"

enum {
  FEWEST_LANES = 16,
  MOST_VECTORS = 8,
  /* The vector loop is entered for at least so many iterations and periods. */
  FEWEST_TRIPS = 24,
  FEWEST_PERIODS = 4,
};

extern const struct uc_transformation uc_repeating_lanes;

/* The fewest lanes that are whole periods and whole vectors, else 0. */
static unsigned whole_periods(const struct uc_lanes *lanes, unsigned full) {
  for (; full >= FEWEST_LANES / 2; full /= 2)
    for (unsigned width = full; width <= UC_MOST_LANES && width <= MOST_VECTORS * full;
         width += full)
      if (width % lanes->period == 0)
        return width;
  return 0;
}

static bool plan(struct uc_lead *lead) {
  const struct uc_lanes *lanes = lead->lanes;
  if (lanes->carried_count || !lanes->stores || !uc_hinders_llvm(lanes))
    return false;
  unsigned full = uc_vector_bits(lanes->function) / lanes->narrowest;
  lead->width = whole_periods(lanes, full > FEWEST_LANES ? full : FEWEST_LANES);
  if (!lead->width)
    return false;
  lead->fewest = lead->width > FEWEST_TRIPS ? lead->width : FEWEST_TRIPS;
  if (lead->fewest < FEWEST_PERIODS * lanes->period)
    lead->fewest = FEWEST_PERIODS * lanes->period;
  lead->gain = uc_gain_of_lanes(lanes, lead->width, 1, 0);
  return true;
}

static void propose(struct uc_search *search, struct uc_loop_facts *facts) {
  uc_propose_lead(search, facts, &uc_repeating_lanes, UC_PERIODS, plan);
}

static bool rewrite(struct uc_function *function, struct uc_loop *loop, unsigned width) {
  (void)width;
  return uc_write_lead(function, loop, plan);
}

static bool apply(struct uc_function *function) {
  return uc_rewrite_each(function, uc_repeating_lanes.hint, rewrite);
}

static void describe(FILE *out, unsigned width) {
  fprintf(out, "vectorized with its repeating values hoisted (%u iterations at a time)", width);
}

const struct uc_transformation uc_repeating_lanes = {.hint = UC_HINT "repeating",
                                                     .outcome = "VectorizedPeriods",
                                                     .is_late = true,
                                                     .propose = propose,
                                                     .apply = apply,
                                                     .describe = describe};
