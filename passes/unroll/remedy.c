/* Finds changes to the policy that would unroll a loop. Each is put through the real choice of a
 * step, as a last rule would be, before it is offered. */
#include "passes/analysis/body.h"
#include "passes/remarks/verdicts.h"
#include "passes/transform/copies/reloads.h"
#include "passes/unroll/unroll.h"

static bool would_be_applied(struct uc_visit *visit, const struct uc_unrolling *step) {
  if (step->peel || step->count < 2 || visit->facts.is_rigid)
    return false;
  if (uc_is_complete(visit, step))
    return visit->request.wish != UC_WISH_NONE || !uc_harm_of_unrolling(visit);
  if (step->force || !uc_needs_remainder(visit, step))
    return true;
  enum uc_counting counting = uc_counting_of(visit->unroller);
  return counting == UC_COUNTABLE || (counting == UC_COSTLY_TO_COUNT && step->expensive);
}

bool uc_try_remedy(struct uc_visit *visit, enum uc_key key, uint64_t value) {
  if (value > uc_schema[key].max)
    return false;
  struct uc_visit changed = *visit;
  struct uc_settings rule = {0};
  rule.at[key] = (struct uc_setting){.layer = UC_RULE, .value = value};
  /* A limit that overrides one of clang's pragmas turns it into a request of the policy's. */
  if (visit->request.is_hint && visit->request.wish != UC_WISH_OFF && key != UC_COUNT) {
    if (key != UC_MAX_UPPER_BOUND)
      return false;
    rule.at[UC_UNROLL] = (struct uc_setting){.layer = UC_RULE, .value = UC_UNROLL_FULL};
  }
  uc_overlay(&changed.site.settings, &rule);
  changed.request = uc_request_in(visit->function, &changed.site.settings);
  struct uc_unrolling step = uc_choose_step(&changed);
  if (!would_be_applied(&changed, &step))
    return false;
  /* The heuristic might hold back a loop that is merely allowed. */
  if (key == UC_UNROLL && uc_is_complete(&changed, &step))
    value = UC_UNROLL_FULL;
  uc_suggest(&visit->decision, key, value);
  return true;
}

void uc_find_force(struct uc_visit *visit) {
  if (visit->facts.obstacle == UC_AWAITS_INLINING)
    uc_stop_waiting(visit->unroller, &visit->facts);
  if (!visit->facts.obstacle)
    uc_try_remedy(visit, UC_COUNT, 2);
}

/* -O1 forbids unrolling without the user's having said so. */
static bool is_users_wish_at_stake(const struct uc_visit *visit) {
  const struct uc_settings *settings = &visit->site.settings;
  return (visit->request.wish != UC_WISH_NONE && visit->decision.reason != UC_WHY_LEVEL) ||
         uc_meets_own_limit(settings, &visit->decision) ||
         uc_value(settings, visit->facts.trips.exact ? UC_PARTIAL : UC_RUNTIME, false);
}

static bool tests_a_counter(struct uc_visit *visit) {
  UC_EACH_INSTRUCTION(each, visit->loop) {
    if (!LLVMIsATerminatorInst(each.at) || !uc_leaves(visit->loop, each.at))
      continue;
    LLVMValueRef test =
        LLVMIsABranchInst(each.at) ? LLVMIsAICmpInst(LLVMGetCondition(each.at)) : NULL;
    if (!test || !(uc_is_induction(visit->function, LLVMGetOperand(test, 0)) ||
                   uc_is_induction(visit->function, LLVMGetOperand(test, 1))))
      return false;
  }
  return true;
}

/* Whether the loop could be counted, if only its stores were known to leave its bound alone. */
static bool reloads_its_bound(struct uc_visit *visit) {
  return visit->decision.reason == UC_WHY_UNCOUNTABLE && tests_a_counter(visit) &&
         uc_reloading_nest(visit->function, visit->loop, UINT64_MAX);
}

static void add_change(struct uc_visit *visit) {
  struct uc_decision *decision = &visit->decision;
  const struct uc_decision *advice = uc_opinion(visit->function, &visit->site, UC_AS_ADVICE, 1);
  if (advice && advice->remedy_speedup > decision->remedy_speedup) {
    decision->has_remedy = false;
    decision->change = advice->change;
    decision->table = advice->table;
    decision->remedy_value = advice->remedy_value;
    decision->remedy_speedup = advice->remedy_speedup;
  } else if (visit->function->session->explaining && reloads_its_bound(visit)) {
    decision->change = UC_ADD_RESTRICT;
  }
}

static void note_override(struct uc_visit *visit) {
  struct uc_decision *decision = &visit->decision;
  const struct uc_setting *settings = visit->site.settings.at;
  bool is_request = decision->remedy == UC_UNROLL || decision->remedy == UC_COUNT;
  bool is_by_pragma = decision->reason == UC_WHY_PRAGMA ||
                      (visit->request.is_hint && visit->request.wish != UC_WISH_OFF);
  decision->needs_override = (is_by_pragma && decision->remedy != UC_MAX_COPIES) ||
                             settings[decision->remedy].layer >= UC_SCOPE_PRAGMA;
  /* A rule's request gives way to whatever a pragma has set. */
  for (int key = 0; is_request && key < UC_KEY_COUNT; key++)
    decision->needs_override |= settings[key].layer >= UC_SCOPE_PRAGMA;
}

void uc_settle_advice(struct uc_visit *visit) {
  struct uc_decision *decision = &visit->decision;
  bool is_at_stake = is_users_wish_at_stake(visit);
  if (!decision->has_remedy || decision->remedy_speedup < UC_WORTH_SUGGESTING) {
    decision->has_remedy &= is_at_stake;
    decision->remedy_speedup = 0;
  }
  if (!(decision->has_remedy && is_at_stake) && decision->reason != UC_WHY_GROWTH &&
      decision->action != UC_UNROLLED_COMPLETELY)
    add_change(visit);
  note_override(visit);
}
