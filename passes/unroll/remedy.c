/* Finds changes to the policy that would unroll a loop. Each is put through the real choice of a
 * step, as a last rule would be, before it is offered. */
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

void uc_note_override(struct uc_visit *visit) {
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
