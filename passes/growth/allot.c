/* Estimates only rank the claims. What a set of them adds is found by rehearsal: a copy of the
 * whole module is compiled to an object with them, and compared with one that had no heuristic.
 * Claims are granted in batches, the most value for a byte first, and a batch stays only if it
 * fits. */
#include "passes/growth/allot.h"
#include "passes/cost/targets.h"
#include "passes/growth/claims.h"
#include "passes/llvm/rehearsal.h"
#include <limits.h>
#include <math.h>

/* Each takes about as long as the compile itself. */
enum { MOST_BATCHES = 8 };

static const int64_t UNMEASURED = INT64_MAX;

struct allotment {
  struct uc_session *session;
  struct uc_claims *claims;
  LLVMModuleRef module;
  struct uc_object_size base;
};

struct batch {
  unsigned count;
  double bytes; /* Estimated. */
};

void uc_note_growth_limit(struct uc_session *session, const struct uc_site *site) {
  if (!uc_is_set(&site->settings, UC_MAX_GROWTH))
    return;
  const struct uc_setting *limit = &site->settings.at[UC_MAX_GROWTH];
  if (!session->claims) {
    struct uc_pool *pool = uc_pool_new();
    struct uc_claims *claims = session->claims = UC_NEW(pool, struct uc_claims, 1);
    *claims = (struct uc_claims){.pool = pool, .limit = *limit, .last = &claims->first};
  } else if (limit->value < session->claims->limit.value) {
    session->claims->limit = *limit;
  }
}

/* -ffunction-sections leaves the padding between functions to the linker, so both ways must fit. */
static int64_t measure_growth(struct allotment *self) {
  struct uc_object_size size;
  self->claims->rehearsal++;
  if (!uc_rehearse(self->session, self->module, &size))
    return UNMEASURED;
  int64_t padding = size.padding - self->base.padding;
  return size.text - self->base.text - (padding < 0 ? padding : 0);
}

static bool is_allowed(const struct uc_claim *claim) {
  return claim->state == UC_ON_TRIAL || claim->state == UC_GRANTED;
}

/* What granting a claim adds to the best of its rivals that is allowed already. */
struct increment {
  double value, bytes;
};

static struct increment increment_of(const struct uc_claim *claim) {
  const struct uc_claim *best = NULL;
  for (const struct uc_claim *each = claim->rivals; each; each = each->next)
    if (each->rivals == claim->rivals && is_allowed(each) && (!best || each->value > best->value))
      best = each;
  return (struct increment){claim->uses * (claim->value - (best ? best->value : 0)),
                            claim->uses *
                                (double)(claim->gain.growth - (best ? best->gain.growth : 0))};
}

/* Puts claims on trial, up to the count and the bytes of `most`. */
static struct batch offer_batch(struct uc_claims *claims, struct batch most) {
  struct batch batch = {0};
  while (batch.count < most.count) {
    struct uc_claim *best = NULL;
    double best_yield = 0;
    for (struct uc_claim *each = claims->first; each; each = each->next) {
      if (each->state != UC_WAITING)
        continue;
      struct increment more = increment_of(each);
      double yield = more.value / fmax(1, more.bytes);
      if (yield > best_yield && batch.bytes + more.bytes <= most.bytes) {
        best = each;
        best_yield = yield;
      }
    }
    if (!best)
      break;
    batch = (struct batch){batch.count + 1, batch.bytes + increment_of(best).bytes};
    best->state = UC_ON_TRIAL;
  }
  return batch;
}

static void settle_batch(struct uc_claims *claims, struct batch batch, bool fits) {
  for (struct uc_claim *each = claims->first; each; each = each->next)
    if (each->state == UC_ON_TRIAL)
      each->state = fits ? UC_GRANTED : batch.count == 1 ? UC_TOO_LARGE : UC_WAITING;
}

/* Returns whether some batch has fitted. */
static bool grant_batches(struct allotment *self) {
  int64_t limit = (int64_t)self->claims->limit.value, used = 0;
  struct batch most = {UINT_MAX, (double)limit};
  bool has_fitted = false;
  for (unsigned i = 0; i < MOST_BATCHES; i++) {
    struct batch batch = offer_batch(self->claims, most);
    if (!batch.count)
      break;
    int64_t growth = measure_growth(self);
    settle_batch(self->claims, batch, growth <= limit);
    if (growth <= limit) {
      has_fitted = true;
      used = growth;
    }
    most = (struct batch){UINT_MAX, (double)(limit - used)};
    /* The estimates were too low, and the next batch is smaller by as much. */
    if (growth > limit && batch.count > 1)
      most = batch.bytes > 0 ? (struct batch){batch.count - 1, batch.bytes * most.bytes /
                                                                   ((double)growth - (double)used)}
                             : (struct batch){batch.count / 2, most.bytes};
  }
  return has_fitted;
}

static void warn_unmeasured(const struct allotment *self) {
  uc_emit(LLVMGetModuleContext(self->module),
          &(struct uc_remark){
              .kind = UC_WARNING,
              .name = "Unmeasured",
              .site = &(struct uc_site){0},
              .symbol = "",
              .message = "max_growth: this file's size cannot be measured, so the heuristic is off "
                         "for it"});
}

static bool has_modelled_code(struct uc_session *session, LLVMModuleRef module) {
  for (LLVMValueRef each = LLVMGetFirstFunction(module); each; each = LLVMGetNextFunction(each))
    if (!LLVMIsDeclaration(each) &&
        uc_target_is_modelled(&(struct uc_function){.session = session, .ir = each}))
      return true;
  return false;
}

void uc_allot_growth(struct uc_session *session, LLVMModuleRef module) {
  struct uc_claims *claims = session->claims;
  if (!claims || !session->level || !has_modelled_code(session, module))
    return;
  struct allotment self = {.session = session, .claims = claims, .module = module};
  int64_t limit = (int64_t)claims->limit.value;
  claims->mode = UC_WITHOUT_HEURISTIC;
  if (!uc_rehearse(session, module, &self.base)) {
    warn_unmeasured(&self);
    return;
  }
  claims->mode = UC_GRANT_ALL;
  if (measure_growth(&self) <= limit)
    return;
  claims->mode = UC_GRANT_LISTED;
  /* Even with no claim granted, the heuristic rescues pragmas and spares cold loops. */
  if (!grant_batches(&self) && measure_growth(&self) > limit)
    claims->mode = UC_WITHOUT_HEURISTIC;
}
