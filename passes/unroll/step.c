/* Chooses the step for a loop: the policy's request or LLVM's advice, brought under the caps. */
#include "passes/hints.h"
#include "passes/llvm/compat.h"
#include "passes/requests/caps.h"
#include "passes/rounding/rounding.h"
#include "passes/unroll/unroll.h"

enum {
  /* LLVM's partial threshold where a target names none. */
  USUAL_PARTIAL_THRESHOLD = 150,
  /* The largest bound up to which a request unrolls a loop, unless max_upper_bound says more. */
  REQUESTED_UPPER_BOUND = 64,
};

static const struct uc_unrolling no_step;

bool uc_is_complete(const struct uc_visit *visit, const struct uc_unrolling *step) {
  const struct uc_trips *trips = &visit->facts.trips;
  return !step->peel && (trips->exact || trips->max) && step->count >= trips->exact &&
         step->count >= trips->max;
}

bool uc_is_spared(struct uc_visit *visit) {
  return visit->request.wish == UC_WISH_NONE && !visit->function->for_size &&
         uc_heuristic_is_on(visit->function, &visit->site.settings) &&
         uc_is_cold(visit->function, visit->loop) && !uc_rounding_depends_on_loops(visit->function);
}

/* full_max_count is left out: as a cap, it needs to see what LLVM would do without it. */
static struct uc_limits limits_for(struct uc_visit *visit) {
  const struct uc_settings *settings = &visit->site.settings;
  struct uc_limits limits = visit->facts.limits;
  if (uc_is_spared(visit)) {
    limits.threshold = visit->facts.size + 1;
    limits.partial_threshold = 0;
  }
  if (!limits.partial_threshold &&
      (uc_value(settings, UC_PARTIAL, false) || uc_value(settings, UC_RUNTIME, false)))
    limits.partial_threshold = USUAL_PARTIAL_THRESHOLD;
  limits.threshold = uc_value(settings, UC_THRESHOLD, limits.threshold);
  limits.partial_threshold = uc_value(settings, UC_PARTIAL_THRESHOLD, limits.partial_threshold);
  limits.max_count = uc_value(settings, UC_MAX_COUNT, limits.max_count);
  limits.remainder = uc_value(settings, UC_REMAINDER, limits.remainder);
  limits.peel = uc_value(settings, UC_PEEL, limits.peel);
  limits.max_upper_bound = uc_value(settings, UC_MAX_UPPER_BOUND, limits.max_upper_bound);
  if (uc_is_set(settings, UC_FULL_MAX_COUNT))
    limits.full_max_count = UINT32_MAX;
  if (visit->point == UC_LATE) {
    limits.partial = uc_value(settings, UC_PARTIAL, limits.partial);
    limits.runtime = uc_value(settings, UC_RUNTIME, limits.runtime);
    limits.upper_bound |= limits.max_upper_bound > visit->facts.limits.max_upper_bound;
  }
  return limits;
}

static unsigned cap(struct uc_visit *visit, enum uc_shape shape, unsigned factor) {
  return uc_cap(visit->function, visit->loop, &visit->site.settings, visit->request.rank, shape,
                factor, &visit->decision);
}

static bool outranks_request(const struct uc_visit *visit, enum uc_key key) {
  return uc_is_set(&visit->site.settings, key) &&
         visit->site.settings.at[key].rank >= visit->request.rank;
}

/* The most copies that the caps allow in a complete unroll; 0 if they forbid it however small. */
static unsigned cap_complete(struct uc_visit *visit, unsigned count) {
  const struct uc_trips *trips = &visit->facts.trips;
  /* To LLVM, one exit with an exact count makes the trip count exact. Its own max_upper_bound
   * does not bear on such loops, so a policy that restates that value must not either. */
  bool is_bound = !trips->exact || (trips->early_exits && visit->limits.max_upper_bound !=
                                                              visit->facts.limits.max_upper_bound);
  unsigned bodies = count - visit->facts.tests_first;
  unsigned most = cap(visit, is_bound ? UC_SHAPE_UP_TO_BOUND : UC_SHAPE_COMPLETE, bodies);
  if (most < bodies)
    return most;
  /* A vectorized loop stands for the iterations that it had before. */
  uint64_t source_trips = uc_hint(visit->loop, UC_HINT_SOURCE_TRIPS, 0);
  uint64_t allowed = uc_value(&visit->site.settings, UC_FULL_MAX_COUNT, 0);
  if (!outranks_request(visit, UC_FULL_MAX_COUNT) || source_trips <= allowed || visit->is_leftover)
    return count;
  uc_blame(&visit->decision, UC_FULL_MAX_COUNT, "trip count", source_trips, allowed);
  uc_suggest(&visit->decision, UC_FULL_MAX_COUNT, source_trips);
  return count - 1;
}

static unsigned largest_divisor(unsigned of, unsigned most) {
  while (most > 1 && of % most)
    most--;
  return most;
}

bool uc_needs_remainder(const struct uc_visit *visit, const struct uc_unrolling *step) {
  return step->runtime && !visit->facts.trips.exact && visit->facts.trips.multiple % step->count;
}

static struct uc_unrolling cap_partial(struct uc_visit *visit, struct uc_unrolling step) {
  if (step.count < 2)
    return step;
  enum uc_shape shape =
      uc_needs_remainder(visit, &step) ? UC_SHAPE_WITH_REMAINDER : UC_SHAPE_PARTIAL;
  unsigned most = cap(visit, shape, step.count);
  if (most < step.count && visit->facts.trips.exact)
    step.count = largest_divisor(visit->facts.trips.exact, most);
  else if (most < step.count && visit->decision.limit != UC_MAX_COUNT && most)
    step.count = 1U << (31 - __builtin_clz(most)); /* Finds its remainder without a division. */
  else
    step.count = most;
  if (step.count < 2)
    return no_step;
  struct uc_decision ignored = {0};
  unsigned all = 2 * step.count - 1;
  step.unroll_remainder &= uc_cap(visit->function, visit->loop, &visit->site.settings, 0,
                                  UC_SHAPE_COMPLETE, all, &ignored) == all;
  return step;
}

/* LLVM's advice, but no peeling that the caps forbid. */
static struct uc_unrolling ask(struct uc_visit *visit, struct uc_limits limits) {
  struct uc_unrolling step = uc_ask_llvm(visit->unroller, &limits);
  if (!step.peel || cap(visit, UC_SHAPE_PEELED, step.peel + 1) > step.peel)
    return step;
  limits.peel = false;
  return uc_ask_llvm(visit->unroller, &limits);
}

/* A loop that may not be unrolled completely is unrolled by a divisor if partial unrolling is on.
 * Caps on what the body holds only ask for a lower factor, so they turn it on. */
static struct uc_unrolling fall_back(struct uc_visit *visit, unsigned most) {
  struct uc_limits limits = visit->limits;
  unsigned trips = visit->facts.trips.exact;
  limits.full_max_count = 0;
  limits.upper_bound = false;
  if (visit->decision.limit == UC_MAX_LOADS || visit->decision.limit == UC_MAX_REGISTERS) {
    limits.partial = uc_value(&visit->site.settings, UC_PARTIAL, true);
    limits.partial_threshold =
        uc_value(&visit->site.settings, UC_PARTIAL_THRESHOLD, limits.threshold);
  }
  struct uc_unrolling step = ask(visit, limits);
  if (step.peel)
    return step;
  if (visit->point == UC_EARLY || (!trips && uc_is_complete(visit, &step)))
    return no_step;
  if (trips && step.count)
    step.count = largest_divisor(trips, step.count < most ? step.count : most);
  return step.count < 2 ? no_step : cap_partial(visit, step);
}

/* A partial step waits for the late point, unless the aim is to do as a clang does that takes it.
 */
static bool is_too_early(const struct uc_visit *visit) {
  const struct uc_trips *trips = &visit->facts.trips;
  bool follows_clang = !trips->exact && !trips->max && UC_LLVM_UNROLLS_UNBOUNDED_EARLY &&
                       uc_heuristic_is_set_off(visit->function, &visit->site.settings);
  return visit->point == UC_EARLY && !follows_clang;
}

static struct uc_unrolling advised_step(struct uc_visit *visit) {
  struct uc_limits limits = visit->limits;
  /* LLVM takes thresholds of 0 from its own flags to mean that it should do nothing at all. */
  if (!limits.threshold && !(limits.partial && limits.partial_threshold) &&
      !uc_is_set(&visit->site.settings, UC_THRESHOLD))
    return no_step;
  struct uc_unrolling step = ask(visit, limits);
  if (step.peel)
    return step;
  if (!uc_is_complete(visit, &step))
    return is_too_early(visit) ? no_step : cap_partial(visit, step);
  unsigned trips = visit->facts.trips.exact ? visit->facts.trips.exact : visit->facts.trips.max;
  unsigned most = trips > 1 ? cap_complete(visit, trips) : trips;
  return most == trips ? step : fall_back(visit, most);
}

static unsigned requested_bound(const struct uc_visit *visit) {
  unsigned bound = visit->facts.trips.max;
  return bound <= REQUESTED_UPPER_BOUND || bound <= visit->limits.max_upper_bound ? bound : 0;
}

static bool is_forbidden(struct uc_visit *visit, enum uc_key key) {
  if (!outranks_request(visit, key) || uc_value(&visit->site.settings, key, true))
    return false;
  visit->decision.reason = UC_WHY_FORBIDDEN;
  visit->decision.limit = key;
  uc_suggest(&visit->decision, key, true);
  return true;
}

static struct uc_unrolling requested_step(struct uc_visit *visit) {
  const struct uc_trips *trips = &visit->facts.trips;
  bool wants_full = visit->request.wish == UC_WISH_FULL;
  unsigned bound = trips->exact ? trips->exact : wants_full ? requested_bound(visit) : trips->max;
  struct uc_unrolling step = {.count = visit->request.count,
                              .runtime =
                                  !outranks_request(visit, UC_REMAINDER) || visit->limits.remainder,
                              .expensive = true,
                              .force = true,
                              .final = true};
  if (bound && (wants_full || bound - visit->facts.tests_first <= step.count)) {
    step.count = cap_complete(visit, bound);
    if (step.count == bound)
      return step;
    step.count = trips->exact ? largest_divisor(bound, step.count) : 0;
  } else if (wants_full) {
    return no_step;
  }
  if (visit->point == UC_EARLY || step.count < 2 ||
      is_forbidden(visit, trips->exact ? UC_PARTIAL : UC_RUNTIME))
    return no_step;
  return cap_partial(visit, step);
}

struct uc_unrolling uc_choose_step(struct uc_visit *visit) {
  visit->limits = limits_for(visit);
  if (visit->request.wish == UC_WISH_NONE || visit->request.is_hint)
    return advised_step(visit);
  /* A request is for the main loop, not for what the vectorizer leaves behind it. */
  return visit->is_leftover ? no_step : requested_step(visit);
}

struct uc_unrolling uc_rescue_pragma(struct uc_visit *visit) {
  if (visit->facts.trips.exact || visit->vector.step)
    return no_step;
  unsigned bound = visit->is_leftover ? 0 : requested_bound(visit);
  if (bound)
    return cap_complete(visit, bound) == bound ? (struct uc_unrolling){.count = bound} : no_step;
  if (visit->request.wish != UC_WISH_SOME)
    return no_step;
  struct uc_unrolling step = advised_step(visit);
  step.expensive = true;
  return step;
}
