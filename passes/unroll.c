/* Stands in for LLVM's unroller: chooses a step for one loop, applies it, and records the result.
 */
#include "passes/unroll.h"
#include "passes/caps.h"
#include "passes/hints.h"
#include "passes/ledger.h"
#include "passes/stages.h"

static bool is_explicit(const struct uc_request *request) {
  return request->wish == UC_WISH_FULL || request->wish == UC_WISH_COUNT;
}

static void forbid_unrolling(struct uc_loop *loop) {
  uc_drop_hints(loop, UC_LLVM_UNROLL);
  uc_set_flag(loop, UC_LLVM_UNROLL_DISABLE);
  uc_set_flag(loop, UC_HINT_SETTLED);
}

/* Declines at once the requests of a whole nest that multiply past max_copies. Granting the inner
 * ones first would spend the time that the limit is there to save. */
static bool declines_explosion(struct uc_visit *visit) {
  struct uc_function *function = visit->function;
  uint64_t allowed = uc_value(&visit->site.settings, UC_MAX_COPIES, 0);
  uint64_t copies = uc_requested_copies(function, visit->loop, &visit->site);
  if (copies <= allowed)
    return false;
  struct uc_decision decision = visit->decision;
  decision.is_unmet = true;
  uc_blame(&decision, UC_MAX_COPIES, "copy count", copies, allowed);
  uc_suggest(&decision, UC_MAX_COPIES, copies);
  uint64_t own = uc_copies(function, visit->loop) *
                 (visit->request.count ? visit->request.count : visit->facts.trips.exact);
  for (struct uc_loop *loop = visit->loop; loop;
       loop = own > allowed ? NULL : uc_parent_loop(loop)) {
    struct uc_site site = uc_site_of(loop);
    struct uc_request request = uc_request_of(function, loop, &site);
    if (!is_explicit(&request))
      continue;
    uc_record(function, &site, &decision);
    forbid_unrolling(loop);
    decision.is_unmet = false; /* One warning serves the nest. */
  }
  return true;
}

static unsigned copies_made(const struct uc_visit *visit, const struct uc_step *step) {
  const struct uc_trips *trips = &visit->facts.trips;
  if (step->peel)
    return step->peel + 1;
  if (uc_is_complete(visit, step))
    return trips->exact ? trips->exact : trips->max;
  return step->count;
}

static void describe(struct uc_visit *visit, const struct uc_step *step, enum uc_outcome outcome) {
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

static enum uc_outcome apply(struct uc_visit *visit, const struct uc_step *step) {
  if (!step->count && !step->peel)
    return UC_UNCHANGED;
  struct uc_loop *parent = uc_parent_loop(visit->loop);
  unsigned factor = copies_made(visit, step);
  uc_count_copies(visit->function, visit->loop, factor, false);
  uint64_t copies = uc_copies(visit->function, visit->loop);
  /* The loop may be gone afterwards, and a loop without metadata keeps no count. */
  copies = copies > factor ? copies : factor;
  enum uc_outcome outcome = uc_apply(visit->unroller, step);
  if (outcome == UC_UNCHANGED)
    uc_count_copies(visit->function, visit->loop, factor, true);
  else
    describe(visit, step, outcome);
  if (outcome == UC_GONE)
    uc_bequeath_copies(parent, copies);
  return outcome;
}

static enum uc_outcome decide(struct uc_visit *visit, bool *step_failed) {
  struct uc_decision *decision = &visit->decision;
  if (visit->facts.obstacle) {
    decision->reason = UC_WHY_JAMMED + (visit->facts.obstacle - UC_JAMMED);
    return UC_UNCHANGED;
  }
  const struct uc_trips *trips = &visit->facts.trips;
  decision->size = decision->new_size = visit->facts.size;
  decision->trips = trips->exact ? trips->exact : trips->max;
  decision->is_bound = !trips->exact;
  /* A count waits for the late point, by which inlining may have shown the loop to be short. */
  bool is_due = visit->point == UC_LATE || trips->exact;
  if ((is_explicit(&visit->request) && is_due && declines_explosion(visit)) || uc_stays_held(visit))
    return UC_UNCHANGED;

  struct uc_step step = uc_choose_step(visit);
  if (uc_is_complete(visit, &step) && uc_holds_back(visit))
    return UC_UNCHANGED;
  enum uc_outcome outcome = apply(visit, &step);
  if (outcome == UC_UNCHANGED && visit->point == UC_LATE && visit->request.is_hint &&
      !uc_hint(visit->loop, UC_LLVM_VECTORIZED, 0) &&
      uc_value(&visit->site.settings, UC_HEURISTIC, true)) {
    struct uc_step rescue = uc_rescue_pragma(visit);
    outcome = apply(visit, &rescue);
  }
  *step_failed = step.count && outcome == UC_UNCHANGED;
  return outcome;
}

/* LLVM would warn of a leftover pragma, without a cause and once for each copy of the loop. */
static void withdraw_pragma(struct uc_loop *loop) {
  uc_drop_hints(loop, UC_LLVM_UNROLL_ENABLE);
  uc_drop_hints(loop, UC_LLVM_UNROLL_FULL);
  uc_drop_hints(loop, UC_LLVM_UNROLL_COUNT);
}

/* Whether a loop that was left alone disappoints a pragma written on it. Rules and scope pragmas
 * cover many loops and get a remark only, as does what the policy itself forbids. */
static bool earns_warning(const struct uc_visit *visit, bool is_vectorized) {
  const struct uc_request *request = &visit->request;
  if (request->is_hint)
    return is_explicit(request) || (request->wish == UC_WISH_SOME && !is_vectorized);
  enum uc_key key = request->wish == UC_WISH_COUNT ? UC_COUNT : UC_UNROLL;
  return is_explicit(request) && visit->site.settings.at[key].layer == UC_LOOP_PRAGMA &&
         visit->decision.reason != UC_WHY_LIMIT && visit->decision.reason != UC_WHY_FORBIDDEN;
}

static void conclude(struct uc_visit *visit, enum uc_outcome outcome, bool step_failed,
                     unsigned vector_step) {
  struct uc_decision *decision = &visit->decision;
  const struct uc_request *request = &visit->request;
  if (vector_step) {
    decision->action = UC_VECTORIZED;
    decision->vector_step = outcome == UC_GONE ? 0 : vector_step;
  }
  decision->is_unmet = outcome == UC_UNCHANGED && earns_warning(visit, vector_step);
  if (!visit->function->session->explaining && !decision->is_unmet)
    return;
  if (request->wish == UC_WISH_OFF)
    uc_explain_off(visit);
  else if (outcome == UC_UNCHANGED && (!vector_step || decision->is_unmet))
    uc_explain_kept(visit, step_failed);
  uc_record(visit->function, &visit->site, decision);
}

enum uc_outcome uc_unroll_loop(struct uc_function *function, struct uc_loop *loop,
                               enum uc_point point) {
  struct uc_visit visit = {
      .function = function, .loop = loop, .point = point, .site = uc_site_of(loop)};
  visit.request = uc_request_of(function, loop, &visit.site);
  visit.decision.author = uc_author_of(&visit.request, &visit.site);
  bool is_late = point == UC_LATE, step_failed = false;
  unsigned vector_step = is_late ? uc_vector_step(loop) : 0;
  bool is_settled = uc_hint(loop, UC_HINT_SETTLED, 0);
  enum uc_outcome outcome = UC_UNCHANGED;
  if (visit.request.wish != UC_WISH_OFF) {
    visit.unroller = uc_unroller_new(function, loop, point, &visit.facts);
    outcome = decide(&visit, &step_failed);
  }
  is_settled |= outcome != UC_GONE && uc_hint(loop, UC_HINT_SETTLED, 0);
  if (!is_settled && (is_late || outcome == UC_GONE))
    conclude(&visit, outcome, step_failed, vector_step);
  else if (outcome == UC_RESHAPED && !is_settled)
    uc_record_default(function, &visit.site, &visit.decision);
  if (is_late && outcome != UC_GONE && visit.request.is_hint && visit.request.wish != UC_WISH_OFF)
    withdraw_pragma(loop);
  uc_unroller_free(visit.unroller);
  return outcome;
}
