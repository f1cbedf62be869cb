/* Works out why a loop stays rolled, which LLVM does not say. */
#include "passes/analysis/body.h"
#include "passes/cost/targets.h"
#include "passes/hints.h"
#include "passes/remarks/verdicts.h"
#include "passes/unroll/unroll.h"
#include <string.h>

static void forbidden_by(struct uc_decision *decision, enum uc_key key) {
  decision->reason = UC_WHY_FORBIDDEN;
  decision->limit = key;
}

void uc_explain_off(struct uc_visit *visit) {
  const struct uc_settings *settings = &visit->site.settings;
  struct uc_decision *decision = &visit->decision;
  uint64_t copies = uc_hint(visit->loop, UC_HINT_DECLINED, 0);
  bool is_by_pragma = uc_hint(visit->loop, UC_HINT_NOUNROLL, 0);
  decision->author = UC_BY_POLICY;
  if (copies) {
    uc_blame(decision, UC_MAX_COPIES, copies < UINT32_MAX ? "copy count" : "copy count of over",
             copies, uc_value(settings, UC_MAX_COPIES, 0));
    uc_suggest(decision, UC_MAX_COPIES, copies);
  } else if (uc_value(settings, UC_UNROLL, 0) == UC_UNROLL_OFF) {
    forbidden_by(decision, UC_UNROLL);
  } else if (uc_value(settings, UC_COUNT, 0) == 1) {
    forbidden_by(decision, UC_COUNT);
  } else if (!is_by_pragma && visit->function->session->forced_only &&
             !uc_enables_unrolling(settings)) {
    decision->author = UC_BY_LLVM;
    decision->reason = UC_WHY_LEVEL;
  } else if (!is_by_pragma && decision->peeled) {
    /* LLVM is done with a loop once it has peeled the iterations that a profile shows. */
    decision->author = UC_BY_LLVM;
    decision->reason = UC_WHY_FLAT;
  } else {
    decision->author = UC_BY_PRAGMA;
    decision->reason = UC_WHY_PRAGMA;
  }
}

/* The heuristic would have judged this loop on another target. */
static bool lacks_model(const struct uc_visit *visit) {
  return visit->facts.trips.exact && visit->request.wish == UC_WISH_NONE &&
         uc_heuristic_is_asked_for(visit->function, &visit->site.settings) &&
         !uc_target_is_modelled(visit->function);
}

bool uc_add_opinion(struct uc_visit *visit) {
  static const struct uc_decision no_model = {.reason = UC_WHY_NO_MODEL};
  struct uc_decision *decision = &visit->decision;
  uint64_t trips = uc_hint(visit->loop, UC_HINT_ROLLED, 0) ? UC_ROLLED : visit->facts.trips.exact;
  const struct uc_decision *opinion =
      uc_opinion(visit->function, &visit->site, trips, visit->vector.step ? visit->vector.step : 1);
  if (lacks_model(visit))
    opinion = &no_model;
  if (!opinion || !opinion->reason)
    return false;
  decision->is_opinion = true;
  uc_blame(decision, opinion->limit, opinion->measure, opinion->reached, opinion->allowed);
  decision->reason = opinion->reason;
  uc_suggest(decision, opinion->remedy, opinion->remedy_value);
  decision->has_remedy = opinion->has_remedy;
  decision->remedy_speedup = opinion->remedy_speedup;
  decision->estimate = opinion->estimate;
  decision->speedup = opinion->speedup;
  decision->growth = opinion->growth;
  return true;
}

static uint64_t size_at(const struct uc_facts *facts, uint64_t factor) {
  return (facts->size - facts->control_size) * factor + facts->control_size;
}

static void explain_constant_trips(struct uc_visit *visit) {
  struct uc_decision *decision = &visit->decision;
  const struct uc_limits *limits = &visit->limits;
  uint64_t size = size_at(&visit->facts, visit->facts.trips.exact);
  if (visit->facts.trips.exact > limits->full_max_count) {
    uc_blame(decision, UC_FULL_MAX_COUNT, "trip count", decision->trips, limits->full_max_count);
    uc_try_remedy(visit, UC_FULL_MAX_COUNT, decision->trips);
  } else {
    uc_blame(decision, UC_THRESHOLD, "unrolled size", size, limits->threshold);
    if (size > uc_schema[UC_MAX_SIZE].default_value ||
        !uc_try_remedy(visit, UC_THRESHOLD, size + 1))
      uc_try_remedy(visit, UC_PARTIAL, true);
  }
}

static void explain_limits_at_run_time(struct uc_visit *visit) {
  struct uc_decision *decision = &visit->decision;
  const struct uc_limits *limits = &visit->limits;
  uint64_t doubled = size_at(&visit->facts, 2);
  if (!limits->runtime && visit->request.wish != UC_WISH_SOME) {
    forbidden_by(decision, UC_RUNTIME);
    /* No target unrolls calls at run time. */
    if (!uc_is_set(&visit->site.settings, UC_RUNTIME) &&
        uc_survey(visit->function, visit->loop).calls)
      decision->burden = UC_MAKES_CALLS;
    uc_try_remedy(visit, UC_RUNTIME, true);
  } else if (doubled > limits->partial_threshold) {
    uc_blame(decision, UC_PARTIAL_THRESHOLD, "doubled size", doubled, limits->partial_threshold);
    /* A threshold that fits an outer loop would let its inner loops grow out of all measure. */
    if (!decision->burden)
      uc_try_remedy(visit, UC_PARTIAL_THRESHOLD, doubled);
  } else if (limits->max_count < 2) {
    uc_blame(decision, UC_MAX_COUNT, "factor", 2, limits->max_count);
    uc_try_remedy(visit, UC_MAX_COUNT, 2);
  } else if (!limits->remainder) {
    forbidden_by(decision, UC_REMAINDER);
    uc_try_remedy(visit, UC_REMAINDER, true);
  } else {
    decision->reason = uc_hint(visit->loop, UC_LLVM_NO_RUNTIME, 0) ? UC_WHY_PRAGMA : UC_WHY_FLAT;
  }
}

static bool has_sanitizer_checks(struct uc_loop *loop) {
  static const char name[] = "nosanitize";
  UC_EACH_INSTRUCTION(each, loop) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(each.at));
    if (LLVMIsATerminatorInst(each.at) &&
        LLVMGetMetadata(each.at, LLVMGetMDKindIDInContext(context, name, strlen(name))))
      return true;
  }
  return false;
}

static void explain_variable_trips(struct uc_visit *visit) {
  struct uc_decision *decision = &visit->decision;
  unsigned bound = visit->facts.trips.max, allowed = visit->limits.max_upper_bound;
  enum uc_counting counting = uc_counting_of(visit->unroller);
  decision->reached = decision->trips;
  bool wants_full = visit->request.wish == UC_WISH_FULL;
  if (bound > allowed && decision->trips && uc_try_remedy(visit, UC_MAX_UPPER_BOUND, bound))
    uc_blame(decision, UC_MAX_UPPER_BOUND, "bound", bound, allowed);
  else if ((wants_full || counting) && has_sanitizer_checks(visit->loop))
    decision->reason = UC_WHY_SANITIZED;
  else if (wants_full)
    decision->reason = UC_WHY_UNKNOWN_TRIPS;
  else if (bound && bound < allowed)
    decision->reason = UC_WHY_SHORT;
  else if (counting && visit->facts.trips.multiple % 2)
    decision->reason = UC_WHY_UNCOUNTABLE + (counting - UC_UNCOUNTABLE);
  else
    explain_limits_at_run_time(visit);
}

static void explain_limits(struct uc_visit *visit) {
  if (uc_child_loop(visit->function, visit->loop, 0))
    visit->decision.burden = UC_HOLDS_LOOPS;
  if (visit->facts.trips.exact)
    explain_constant_trips(visit);
  else
    explain_variable_trips(visit);
}

/* Where the heuristic names no limit of its own, LLVM's limit is the one that the loop met. */
static void add_llvms_limit(struct uc_visit *visit) {
  struct uc_decision *decision = &visit->decision;
  enum uc_reason reason = decision->reason;
  if (reason == UC_WHY_LIMIT || !visit->facts.trips.exact ||
      uc_hint(visit->loop, UC_HINT_ROLLED, 0))
    return;
  struct uc_decision heuristics = *decision;
  explain_constant_trips(visit);
  /* The estimate is for the heuristic's remedy. */
  if (uc_meets_own_limit(&visit->site.settings, decision)) {
    decision->remedy_speedup = 0;
  } else {
    uc_suggest(decision, heuristics.remedy, heuristics.remedy_value);
    decision->has_remedy = heuristics.has_remedy;
  }
  decision->reason = reason;
  decision->is_over_limit = true;
}

/* A loop that may not be unrolled has not been looked at. */
static void explain_how_to_allow(struct uc_visit *visit) {
  if (visit->decision.has_remedy)
    return;
  visit->unroller = uc_unroller_new(visit->function, visit->loop, UC_LATE, &visit->facts);
  if (visit->facts.obstacle || !uc_try_remedy(visit, UC_UNROLL, UC_UNROLL_AUTO))
    uc_find_force(visit);
}

void uc_explain_rolled(struct uc_visit *visit) {
  struct uc_decision *decision = &visit->decision;
  if (visit->request.wish == UC_WISH_OFF) {
    explain_how_to_allow(visit);
    return;
  }
  if (visit->facts.obstacle) {
    decision->reason = UC_WHY_JAMMED + (visit->facts.obstacle - UC_JAMMED);
  } else if (visit->facts.is_rigid) {
    decision->reason = UC_WHY_IRREGULAR;
    decision->has_remedy = false;
  } else if (decision->reason) {
    decision->has_remedy =
        decision->has_remedy && uc_try_remedy(visit, decision->remedy, decision->remedy_value);
  } else if (uc_add_opinion(visit)) {
    decision->author = UC_BY_HEURISTIC;
    add_llvms_limit(visit);
  } else if (uc_is_spared(visit)) {
    decision->author = UC_BY_HEURISTIC;
    decision->reason = UC_WHY_COLD;
  } else {
    explain_limits(visit);
  }
  /* Nothing suggests that forcing a factor pays, unless the user has asked for one or set the
   * limit. And who asked for all of the loop is not helped by a part. */
  if (!decision->has_remedy && visit->request.wish != UC_WISH_FULL &&
      (visit->request.wish != UC_WISH_NONE || uc_meets_own_limit(&visit->site.settings, decision)))
    uc_find_force(visit);
}
