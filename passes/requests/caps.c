/* Each cap bounds a quantity that grows in step with the factor. */
#include "passes/requests/caps.h"
#include "passes/analysis/body.h"
#include "passes/hints.h"

/* Fewer copies than this are not worth giving a loop metadata that it lacks, since that alone can
 * change the generated code. */
enum { NOTABLE_COPIES = 64 };

static uint64_t product(uint64_t one, uint64_t other) {
  uint64_t result;
  return __builtin_mul_overflow(one, other, &result) ? UINT64_MAX : result;
}

static unsigned clamped(uint64_t value) { return value < UINT32_MAX ? value : UINT32_MAX; }

static uint64_t own_copies(struct uc_loop *loop) {
  return product(uc_hint(loop, UC_HINT_INNER_COPIES, 1), uc_hint(loop, UC_HINT_OUTER_COPIES, 1));
}

static void note_copies(struct uc_function *function, struct uc_loop *loop, void *most) {
  (void)function;
  if (own_copies(loop) > *(uint64_t *)most)
    *(uint64_t *)most = own_copies(loop);
}

uint64_t uc_copies(struct uc_function *function, struct uc_loop *loop) {
  uint64_t most = own_copies(loop);
  uc_each_loop(function, loop, note_copies, &most);
  return most;
}

static void set_copies(struct uc_loop *loop, const char *hint, uint64_t copies) {
  bool is_worth_it = uc_has_hints(loop) || copies >= NOTABLE_COPIES;
  if (!is_worth_it) {
    struct uc_site site = uc_site_of(loop);
    is_worth_it =
        uc_value(&site.settings, UC_MAX_COPIES, 0) < uc_schema[UC_MAX_COPIES].default_value;
  }
  if (is_worth_it)
    uc_set_hint(loop, hint, clamped(copies ? copies : 1));
}

struct scaling {
  unsigned factor;
  bool undo;
};

static void scale_hint(struct uc_loop *loop, const char *hint, const struct scaling *scaling) {
  uint64_t copies = uc_hint(loop, hint, 1);
  set_copies(loop, hint,
             scaling->undo ? copies / scaling->factor : product(copies, scaling->factor));
}

static void scale_inner_loop(struct uc_function *function, struct uc_loop *loop, void *scaling) {
  (void)function;
  scale_hint(loop, UC_HINT_OUTER_COPIES, scaling);
}

void uc_count_copies(struct uc_function *function, struct uc_loop *loop, unsigned factor,
                     bool undo) {
  struct scaling scaling = {factor, undo};
  uc_each_loop(function, loop, scale_inner_loop, &scaling);
  scale_hint(loop, UC_HINT_INNER_COPIES, &scaling);
}

void uc_hand_up_copies(struct uc_loop *heir, uint64_t copies) {
  if (heir && copies > own_copies(heir))
    set_copies(heir, UC_HINT_INNER_COPIES, copies / uc_hint(heir, UC_HINT_OUTER_COPIES, 1));
}

struct capping {
  const struct uc_settings *settings;
  unsigned rank, wanted, most;
  struct uc_decision *decision;
};

static bool holds(const struct capping *capping, enum uc_key key) {
  return key == UC_MAX_COPIES ||
         (uc_is_set(capping->settings, key) && capping->settings->at[key].rank >= capping->rank);
}

/* Bounds `fixed + per_copy * factor` by the key's value. */
static void bound(struct capping *capping, enum uc_key key, const char *measure, uint64_t fixed,
                  uint64_t per_copy) {
  if (!holds(capping, key) || !per_copy)
    return;
  uint64_t allowed = uc_value(capping->settings, key, 0);
  uint64_t most = allowed > fixed ? (allowed - fixed) / per_copy : 0;
  if (most >= capping->most)
    return;
  capping->most = most;
  uint64_t reached = fixed + product(per_copy, capping->wanted);
  uc_blame(capping->decision, key, measure, reached, allowed);
  uc_suggest(capping->decision, key, reached);
}

unsigned uc_cap_alone(struct uc_function *function, struct uc_loop *loop,
                      const struct uc_settings *settings, unsigned rank, enum uc_shape shape,
                      unsigned factor, struct uc_decision *decision) {
  struct capping capping = {settings, rank, factor, factor, decision};
  if (shape == UC_SHAPE_UP_TO_BOUND)
    bound(&capping, UC_MAX_UPPER_BOUND, "bound", 0, 1);
  if (shape >= UC_SHAPE_PEELED)
    bound(&capping, UC_FULL_MAX_COUNT, "trip count", uc_hint(loop, UC_LLVM_PEELED, 0), 1);
  else
    bound(&capping, UC_MAX_COUNT, "factor", 0, 1);
  if (holds(&capping, UC_MAX_LOADS))
    bound(&capping, UC_MAX_LOADS, "load count", 0, uc_survey(function, loop).loads);
  if (holds(&capping, UC_MAX_REGISTERS)) {
    struct uc_pressure pressure = uc_pressure(function, loop);
    bound(&capping, UC_MAX_REGISTERS, "live value count", pressure.fixed, pressure.per_copy);
  }
  return capping.most;
}

unsigned uc_cap(struct uc_function *function, struct uc_loop *loop,
                const struct uc_settings *settings, unsigned rank, enum uc_shape shape,
                unsigned factor, struct uc_decision *decision) {
  unsigned most = uc_cap_alone(function, loop, settings, rank, shape, factor, decision);
  struct capping capping = {settings, rank, factor, most, decision};
  uint64_t copies = uc_copies(function, loop);
  bound(&capping, UC_MAX_COPIES, "copy count", shape == UC_SHAPE_WITH_REMAINDER ? copies : 0,
        copies);
  return capping.most;
}

/* What a loop's request would cost, and may cost, in copies of its body. */
struct demand {
  uint64_t factor, allowed;
};

static struct demand demand_of(struct uc_function *function, struct uc_loop *loop) {
  struct uc_site site = uc_site_of(loop);
  struct uc_request request = uc_request_of(function, loop, &site);
  struct demand demand = {1, uc_value(&site.settings, UC_MAX_COPIES, 0)};
  if (request.wish == UC_WISH_NONE || request.wish == UC_WISH_OFF)
    return demand;
  struct uc_trips trips = uc_trips_of(function, loop);
  trips.exact -= trips.exact && uc_tests_first(loop);
  trips.max -= trips.max && uc_tests_first(loop);
  bool is_counted = request.wish == UC_WISH_COUNT;
  bool is_partial = is_counted && (!trips.max || request.count < trips.max);
  unsigned wanted = is_partial ? request.count : is_counted ? trips.max : trips.exact;
  /* What another cap will lower is no danger. */
  struct uc_decision ignored = {0};
  unsigned factor =
      uc_cap_alone(function, loop, &site.settings, request.rank,
                   is_partial ? UC_SHAPE_PARTIAL : UC_SHAPE_COMPLETE, wanted, &ignored);
  if (factor > 1)
    demand.factor = (uint64_t)factor + (is_partial && !trips.exact && trips.countable &&
                                        trips.multiple % factor &&
                                        uc_value(&site.settings, UC_REMAINDER, true));
  return demand;
}

/* A request that is too large by itself will be declined by itself. */
static bool multiplies(struct demand demand) {
  return demand.factor > 1 && demand.factor <= demand.allowed;
}

static void decline(struct uc_loop *loop, uint64_t copies) {
  uc_withdraw_pragma(loop);
  uc_set_hint(loop, UC_HINT_DECLINED, clamped(copies));
}

bool uc_declines_request(struct uc_function *function, struct uc_loop *loop) {
  bool was_aside = uc_ask_aside(function, true);
  struct demand demand = demand_of(function, loop);
  uint64_t copies = product(uc_copies(function, loop), demand.factor);
  struct uc_loop *around = copies > demand.allowed ? NULL : uc_parent_loop(loop);
  for (struct uc_loop *outer = around; outer; outer = uc_parent_loop(outer))
    if (multiplies(demand_of(function, outer)))
      copies = product(copies, demand_of(function, outer).factor);
  bool is_too_much = demand.factor > 1 && copies > demand.allowed;
  if (is_too_much) {
    decline(loop, copies);
    uc_set_flag(loop, UC_HINT_WARNS);
    for (struct uc_loop *outer = around; outer; outer = uc_parent_loop(outer))
      if (multiplies(demand_of(function, outer)))
        decline(outer, copies);
  }
  uc_ask_aside(function, was_aside);
  return is_too_much;
}
