#include "passes/growth/claims.h"
#include "passes/hints.h"
#include "passes/planner/objective.h"
#include "passes/remarks/decision.h"
#include "passes/remarks/verdicts.h"
#include <string.h>

static struct uc_claim *claim_for(struct uc_claims *claims, const char *symbol,
                                  const struct uc_candidate *candidate) {
  for (struct uc_claim *each = claims->first; each; each = each->next)
    if (each->gain.growth == candidate->gain.growth &&
        each->gain.speedup == candidate->gain.speedup && !strcmp(each->symbol, symbol))
      return each;
  size_t size = strlen(symbol) + 1;
  struct uc_claim *claim = *claims->last = UC_NEW(claims->pool, struct uc_claim, 1);
  *claim = (struct uc_claim){.symbol = memcpy(uc_allocate(claims->pool, size), symbol, size),
                             .gain = candidate->gain,
                             .value = candidate->value,
                             .rehearsal = claims->rehearsal};
  claims->last = &claim->next;
  return claim;
}

bool uc_may_grow(struct uc_function *function, const struct uc_candidate *candidate,
                 struct uc_claim **rivals) {
  struct uc_claims *claims = function->session->claims;
  if (!claims || candidate->evidence == UC_REQUESTED)
    return true;
  size_t length;
  const char *symbol = LLVMGetValueName2(function->ir, &length);
  /* The claim for a copy of a function covers what the copy was made for. */
  if (strstr(symbol, UC_COPY_SUFFIX))
    return true;
  struct uc_claim *claim = claim_for(claims, symbol, candidate);
  claim->uses += claim->rehearsal == claims->rehearsal;
  if (!claim->rivals)
    claim->rivals = rivals && *rivals ? *rivals : claim;
  if (rivals)
    *rivals = claim->rivals;
  return claims->mode == UC_GRANT_ALL || claim->state == UC_ON_TRIAL || claim->state == UC_GRANTED;
}

void uc_record_refusal(struct uc_function *function, const struct uc_site *site,
                       struct uc_gain gain) {
  uc_record_opinion(function, site, UC_AS_REFUSED,
                    &(struct uc_decision){.speedup = gain.speedup, .growth = gain.growth});
}

void uc_record_refused_plan(struct uc_function *function, const struct uc_candidate *candidate) {
  for (const struct uc_plan *step = candidate->plan; step; step = step->rest) {
    struct uc_site site = uc_site_of(step->loop);
    uc_record_refusal(function, &site, candidate->gain);
  }
}

bool uc_may_add_copy(struct uc_function *function, const struct uc_site *site, struct uc_gain gain,
                     double weight) {
  struct uc_objective objective = uc_objective_for(weight, &site->settings);
  struct uc_candidate copy = {.gain = gain, .evidence = UC_MODELLED};
  copy.value = uc_value_of(&objective, &copy);
  if (uc_may_grow(function, &copy, NULL))
    return true;
  uc_record_refusal(function, site, gain);
  return false;
}

void uc_explain_refusal(struct uc_function *function, struct uc_site *site,
                        struct uc_decision *decision) {
  const struct uc_claims *claims = function->session->claims;
  const struct uc_decision *refusal = claims ? uc_opinion(function, site, UC_AS_REFUSED, 1) : NULL;
  if (!refusal || decision->author == UC_BY_POLICY || decision->author == UC_BY_PRAGMA)
    return;
  site->settings.at[UC_MAX_GROWTH] = claims->limit;
  decision->reason = UC_WHY_GROWTH;
  decision->limit = UC_MAX_GROWTH;
  decision->speedup = refusal->speedup;
  decision->growth = refusal->growth;
  decision->obstacle = NULL;
  decision->has_remedy = decision->is_over_limit = decision->is_opinion = false;
}
