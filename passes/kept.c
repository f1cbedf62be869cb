/* Works out why a loop stays rolled, which LLVM does not say, and the smallest change to the policy
 * that would alter that. Each suggested limit is put to LLVM before it is offered. */
#include "passes/caps.h"
#include "passes/hints.h"
#include "passes/ledger.h"
#include "passes/unroll.h"

void uc_explain_off(struct uc_visit *visit) {
  const struct uc_settings *settings = &visit->site.settings;
  struct uc_decision *decision = &visit->decision;
  decision->author = UC_BY_POLICY;
  decision->reason = UC_WHY_FORBIDDEN;
  if (uc_value(settings, UC_UNROLL, 0) == UC_UNROLL_OFF) {
    decision->limit = UC_UNROLL;
  } else if (uc_value(settings, UC_COUNT, 0) == 1) {
    decision->limit = UC_COUNT;
  } else if (visit->function->session->forced_only && !uc_enables_unrolling(settings)) {
    decision->author = UC_BY_LLVM;
    decision->reason = UC_WHY_LEVEL;
  } else {
    decision->author = UC_BY_PRAGMA;
    decision->reason = UC_WHY_PRAGMA;
    return;
  }
  uc_suggest(decision, UC_COUNT, 2);
}

static uint64_t size_at(const struct uc_facts *facts, uint64_t factor) {
  return (facts->size - facts->control_size) * factor + facts->control_size;
}

static bool would_unroll(struct uc_visit *visit, const struct uc_limits *limits) {
  return uc_ask_llvm(visit->unroller, limits).count > 1;
}

static void forbidden_by(struct uc_decision *decision, enum uc_key key) {
  decision->reason = UC_WHY_FORBIDDEN;
  decision->limit = key;
}

static void explain_constant_trips(struct uc_visit *visit) {
  struct uc_decision *decision = &visit->decision;
  struct uc_limits raised = visit->limits;
  uint64_t size = size_at(&visit->facts, visit->facts.trips.exact);
  if (visit->facts.trips.exact > raised.full_max_count) {
    uc_blame(decision, UC_FULL_MAX_COUNT, "trip count", decision->trips, raised.full_max_count);
    return;
  }
  uc_blame(decision, UC_THRESHOLD, "unrolled size", size, raised.threshold);
  struct uc_decision ignored = {0};
  raised.threshold = size + 1;
  if (size < uc_schema[UC_THRESHOLD].max && would_unroll(visit, &raised) &&
      uc_cap(visit->function, visit->loop, &visit->site.settings, 0, UC_SHAPE_COMPLETE,
             decision->trips, &ignored) == decision->trips)
    uc_suggest(decision, UC_THRESHOLD, raised.threshold);
}

static void explain_variable_trips(struct uc_visit *visit) {
  struct uc_decision *decision = &visit->decision;
  const struct uc_facts *facts = &visit->facts;
  struct uc_limits raised = visit->limits;
  /* LLVM gives a remainder loop only to the simplest loops. */
  bool can_follow = !facts->trips.early_exits && uc_has_cheap_trips(visit->function, visit->loop);
  if (facts->trips.max && facts->trips.max < raised.max_upper_bound) {
    decision->reason = UC_WHY_SHORT;
    decision->reached = facts->trips.max;
  } else if (!raised.runtime && !visit->request.is_hint) {
    forbidden_by(decision, UC_RUNTIME);
    raised.runtime = true;
    if (can_follow && would_unroll(visit, &raised))
      uc_suggest(decision, UC_RUNTIME, true);
  } else if (size_at(facts, 2) > raised.partial_threshold) {
    uc_blame(decision, UC_PARTIAL_THRESHOLD, "doubled size", size_at(facts, 2),
             raised.partial_threshold);
    raised.partial_threshold = size_at(facts, 2);
    if (can_follow && would_unroll(visit, &raised))
      uc_suggest(decision, UC_PARTIAL_THRESHOLD, raised.partial_threshold);
  } else if (raised.max_count < 2) {
    uc_blame(decision, UC_MAX_COUNT, "factor", 2, raised.max_count);
  } else if (!raised.remainder) {
    forbidden_by(decision, UC_REMAINDER);
  } else {
    decision->reason =
        uc_hint(visit->loop, UC_LLVM_NO_RUNTIME, 0) ? UC_WHY_NO_REMAINDER : UC_WHY_COLD;
  }
}

void uc_explain_kept(struct uc_visit *visit, bool step_failed) {
  struct uc_decision *decision = &visit->decision;
  const struct uc_decision *opinion = uc_opinion(visit->function, &visit->site);
  if (decision->reason)
    return;
  if (visit->request.wish == UC_WISH_FULL && !visit->facts.trips.exact)
    decision->reason = UC_WHY_UNKNOWN_TRIPS;
  else if (opinion && opinion->reason && visit->request.wish == UC_WISH_NONE)
    *decision = *opinion;
  else if (step_failed)
    decision->reason = visit->facts.trips.exact ? UC_WHY_IRREGULAR : UC_WHY_NO_REMAINDER;
  else if (visit->facts.trips.exact)
    explain_constant_trips(visit);
  else
    explain_variable_trips(visit);
  if (!decision->has_remedy && decision->reason != UC_WHY_IRREGULAR && !visit->request.is_hint)
    uc_suggest(decision, UC_COUNT, 2);
}
