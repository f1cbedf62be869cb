/* Stands in for LLVM's unroller: chooses a step for one loop, applies it, and records the result.
 */
#include "passes/unroll/unroll.h"
#include "passes/growth/claims.h"
#include "passes/hints.h"
#include "passes/nests/stage.h"
#include "passes/remarks/verdicts.h"
#include "passes/requests/caps.h"
#include "passes/rounding/rounding.h"
#include "passes/stages.h"

static unsigned copies_made(const struct uc_visit *visit, const struct uc_unrolling *step) {
  const struct uc_trips *trips = &visit->facts.trips;
  if (step->peel)
    return step->peel + 1;
  if (!uc_is_complete(visit, step))
    return step->count;
  unsigned count = trips->exact ? trips->exact : trips->max;
  return count - (count > 1 && visit->facts.tests_first);
}

static void describe(struct uc_visit *visit, const struct uc_unrolling *step,
                     enum uc_outcome outcome) {
  struct uc_decision *decision = &visit->decision;
  unsigned copies = copies_made(visit, step);
  decision->factor = step->peel ? step->peel : copies;
  decision->new_size = (uint64_t)(visit->facts.size - visit->facts.control_size) * copies +
                       (outcome == UC_GONE ? 0 : visit->facts.control_size);
  decision->action = step->peel                 ? UC_PEELED
                     : outcome == UC_GONE       ? UC_UNROLLED_COMPLETELY
                     : visit->facts.trips.exact ? UC_UNROLLED_PARTIALLY
                                                : UC_UNROLLED_AT_RUN_TIME;
  if (outcome == UC_GONE) {
    decision->reason = UC_NO_REASON;
    decision->has_remedy = false;
  }
}

static enum uc_outcome apply(struct uc_visit *visit, struct uc_unrolling step) {
  if (!step.count && !step.peel)
    return UC_UNCHANGED;
  struct uc_loop *parent = uc_parent_loop(visit->loop);
  unsigned factor = copies_made(visit, &step);
  uc_count_copies(visit->function, visit->loop, factor, false);
  uint64_t copies = uc_copies(visit->function, visit->loop);
  /* The loop may be gone afterwards, and a loop without metadata keeps no count. */
  copies = copies > factor ? copies : factor;
  enum uc_outcome outcome = uc_apply(visit->unroller, &step);
  if (outcome == UC_UNCHANGED)
    uc_count_copies(visit->function, visit->loop, factor, true);
  else
    describe(visit, &step, outcome);
  if (outcome == UC_GONE)
    uc_hand_up_copies(parent, copies);
  return outcome;
}

static bool is_heuristic_set_off(const struct uc_visit *visit) {
  return uc_heuristic_is_set_off(visit->function, &visit->site.settings);
}

/* Returns whether the loop can be unrolled at all. */
static bool inspect(struct uc_visit *visit) {
  struct uc_facts *facts = &visit->facts;
  visit->unroller = uc_unroller_new(visit->function, visit->loop, visit->point, facts);
  /* The inliner has had its turn, and the policy's request will not wait for ever. */
  if (facts->obstacle == UC_AWAITS_INLINING && visit->point == UC_LATE &&
      uc_is_explicit(&visit->request) && !visit->request.is_hint)
    uc_stop_waiting(visit->unroller, facts);
  if (facts->obstacle)
    return false;
  struct uc_decision *decision = &visit->decision;
  decision->size = decision->new_size = facts->size;
  decision->trips = facts->trips.exact ? facts->trips.exact : facts->trips.max;
  decision->trips -= decision->trips && facts->tests_first;
  decision->is_bound = !facts->trips.exact;
  /* The most that the counter's type allows is no news. */
  if (decision->is_bound && decision->trips > UINT16_MAX)
    decision->trips = 0;
  return true;
}

/* Whether the step unrolls a loop that clang would still have after inlining. */
static bool is_early_by_policy(struct uc_visit *visit, const struct uc_unrolling *step) {
  if (visit->point != UC_EARLY || !uc_is_complete(visit, step) ||
      !uc_departs_from_clang(&visit->site.settings))
    return false;
  struct uc_unrolling advice = uc_ask_llvm(visit->unroller, &visit->facts.limits);
  return !uc_is_complete(visit, &advice);
}

static enum uc_outcome decide(struct uc_visit *visit) {
  if (visit->request.wish == UC_WISH_OFF || !inspect(visit) || uc_stays_rolled(visit))
    return UC_UNCHANGED;
  /* A count waits for the late point, by which inlining may have shown the loop to be short. */
  bool is_due = visit->point == UC_LATE || visit->facts.trips.exact;
  if (visit->request.wish != UC_WISH_NONE && is_due &&
      uc_declines_request(visit->function, visit->loop)) {
    visit->request.wish = UC_WISH_OFF;
    return UC_UNCHANGED;
  }
  struct uc_unrolling step = uc_choose_step(visit);
  if (uc_is_complete(visit, &step) && uc_keeps_rolled(visit))
    return UC_UNCHANGED;
  if (is_early_by_policy(visit, &step))
    uc_pin_before_unrolling(visit->function, visit->loop);
  enum uc_outcome outcome = apply(visit, step);
  if (outcome != UC_UNCHANGED || visit->point == UC_EARLY || !visit->request.is_hint ||
      is_heuristic_set_off(visit))
    return outcome;
  step = uc_rescue_pragma(visit);
  /* It is too late to find out what clang does, and so to pin. */
  if (step.count && uc_is_complete(visit, &step) && uc_rounding_depends_on_loops(visit->function)) {
    visit->decision.reason = UC_WHY_ROUNDING;
    return UC_UNCHANGED;
  }
  outcome = apply(visit, step);
  /* The vectorizer's scalar loop may be all that runs, and its rescue is worth a mention. */
  visit->is_leftover &= outcome == UC_UNCHANGED;
  return outcome;
}

/* Whether the result disappoints a pragma written on the loop, or any request by way of max_copies.
 * Rules and scope pragmas cover many loops and otherwise get a remark only, as does what the policy
 * itself forbids. */
static bool is_unmet(const struct uc_visit *visit, enum uc_outcome outcome) {
  const struct uc_request *request = &visit->request;
  const struct uc_decision *decision = &visit->decision;
  if (request->wish == UC_WISH_OFF)
    return uc_hint(visit->loop, UC_HINT_WARNS, 0);
  if (decision->reason == UC_WHY_LIMIT && decision->limit == UC_MAX_COPIES)
    return uc_is_explicit(request);
  if (outcome != UC_UNCHANGED)
    return false;
  if (request->is_hint)
    return uc_is_explicit(request) || !visit->vector.step;
  enum uc_key key = request->wish == UC_WISH_COUNT ? UC_COUNT : UC_UNROLL;
  return uc_is_explicit(request) && visit->site.settings.at[key].layer == UC_LOOP_PRAGMA &&
         !decision->reason;
}

/* Without uclang's judgement, a pragma goes on to the linker as it does from clang. */
static bool leaves_pragma(const struct uc_visit *visit) {
  return visit->function->session->for_link && is_heuristic_set_off(visit) &&
         visit->request.is_hint && visit->request.wish != UC_WISH_OFF;
}

static void conclude(struct uc_visit *visit, enum uc_outcome outcome) {
  struct uc_decision *decision = &visit->decision;
  decision->is_unmet = is_unmet(visit, outcome) && !leaves_pragma(visit);
  if (!visit->function->session->explaining && !decision->is_unmet)
    return;
  bool was_aside = uc_ask_aside(visit->function, true);
  if (visit->request.wish == UC_WISH_OFF)
    uc_explain_off(visit);
  if (outcome == UC_UNCHANGED && (!visit->vector.step || decision->is_unmet))
    uc_explain_rolled(visit);
  else if (outcome != UC_GONE && !decision->reason)
    uc_add_opinion(visit);
  const struct uc_decision *as_nest = uc_opinion(visit->function, &visit->site, UC_AS_NEST, 1);
  if (as_nest && outcome == UC_UNCHANGED && uc_child_loop(visit->function, visit->loop, 0))
    decision->obstacle = as_nest->obstacle;
  uc_explain_refusal(visit->function, &visit->site, decision);
  uc_settle_advice(visit);
  uc_ask_aside(visit->function, was_aside);
  uc_describe_vectorizing(&visit->vector, decision);
  if (decision->action == UC_KEPT && decision->peeled)
    decision->action = UC_PEELED;
  uc_record(visit->function, &visit->site, decision);
}

/* Some metadata takes the pragma's place, since a loop without any may be compiled otherwise. */
static void withdraw_pragma(struct uc_visit *visit) {
  uc_withdraw_pragma(visit->loop);
  if (!visit->function->session->for_link)
    uc_set_flag(visit->loop, UC_LLVM_NO_RUNTIME);
}

static struct uc_visit visit_to(struct uc_function *function, struct uc_loop *loop,
                                enum uc_point point) {
  struct uc_visit visit = {
      .function = function, .loop = loop, .point = point, .site = uc_site_of(loop)};
  visit.request = uc_request_of(function, loop, &visit.site);
  if (point == UC_LATE)
    visit.vector = uc_vectorizing_of(loop);
  visit.is_leftover = visit.vector.is_remainder || uc_hint(loop, UC_HINT_SETTLED, 0);
  visit.decision.author = uc_author_of(&visit.request, &visit.site);
  visit.decision.peeled = uc_hint(loop, UC_LLVM_PEELED, 0);
  return visit;
}

enum uc_outcome uc_unroll_loop(struct uc_function *function, struct uc_loop *loop,
                               enum uc_point point) {
  if (point == UC_EARLY && uc_defer_for_nest(function, loop))
    return UC_UNCHANGED;
  struct uc_visit visit = visit_to(function, loop, point);
  /* `minsize` and the like are to follow the loop into callers, as settings do. */
  if (function->for_size && point == UC_EARLY && uc_has_hints(loop) &&
      !is_heuristic_set_off(&visit))
    uc_set_flag(loop, UC_HINT_COLD);
  enum uc_outcome outcome = decide(&visit);
  if (!visit.is_leftover && (point == UC_LATE || outcome == UC_GONE))
    conclude(&visit, outcome);
  else if (!visit.is_leftover && outcome == UC_RESHAPED)
    uc_record_default(function, &visit.site, &visit.decision);
  if (point == UC_LATE && outcome != UC_GONE && visit.request.is_hint &&
      visit.request.wish != UC_WISH_OFF && !leaves_pragma(&visit))
    withdraw_pragma(&visit);
  uc_unroller_free(visit.unroller);
  return outcome;
}

void uc_leave_to_linker(struct uc_function *function, struct uc_loop *loop) {
  struct uc_visit visit = visit_to(function, loop, UC_EARLY);
  if (visit.is_leftover)
    return;
  if (visit.request.wish == UC_WISH_OFF) {
    uc_explain_off(&visit);
    uc_suggest(&visit.decision, UC_COUNT, 2);
    uc_settle_advice(&visit);
  } else {
    visit.decision.action = UC_LEFT_TO_LINKER;
    uc_add_opinion(&visit);
    uc_explain_refusal(function, &visit.site, &visit.decision);
  }
  uc_record(function, &visit.site, &visit.decision);
}
