/* Each cap bounds a quantity that grows in step with the factor. */
#include "passes/caps.h"
#include "passes/body.h"
#include "passes/hints.h"

/* Fewer copies than this are not worth giving a loop metadata that it lacks, since that alone can
 * change the generated code. */
enum { NOTABLE_COPIES = 64 };

static uint64_t product(uint64_t one, uint64_t other) {
  uint64_t result;
  return __builtin_mul_overflow(one, other, &result) ? UINT64_MAX : result;
}

static unsigned clamped(uint64_t value) { return value < INT32_MAX ? value : INT32_MAX; }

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
  if (uc_has_hints(loop) || copies >= NOTABLE_COPIES) {
    uc_set_hint(loop, hint, clamped(copies ? copies : 1));
  } else {
    struct uc_site site = uc_site_of(loop);
    if (uc_is_set(&site.settings, UC_MAX_COPIES))
      uc_set_hint(loop, hint, clamped(copies ? copies : 1));
  }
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

void uc_bequeath_copies(struct uc_loop *heir, uint64_t copies) {
  if (heir && copies > own_copies(heir))
    set_copies(heir, UC_HINT_INNER_COPIES, copies / uc_hint(heir, UC_HINT_OUTER_COPIES, 1));
}

static uint64_t requested_factor(struct uc_function *function, struct uc_loop *loop,
                                 const struct uc_site *site) {
  struct uc_request request = uc_request_of(function, loop, site);
  if (request.wish != UC_WISH_FULL && request.wish != UC_WISH_COUNT)
    return 1;
  unsigned trips = uc_trips_of(function, loop).exact;
  uint64_t factor = request.wish == UC_WISH_COUNT && (!trips || request.count < trips)
                        ? (uint64_t)request.count + !trips
                        : trips;
  /* What another cap will lower is no danger. */
  struct uc_settings others = site->settings;
  others.at[UC_MAX_COPIES] = (struct uc_setting){.layer = UC_RULE, .value = UINT64_MAX};
  struct uc_decision ignored = {0};
  enum uc_shape shape = factor == trips ? UC_SHAPE_COMPLETE : UC_SHAPE_PARTIAL;
  factor = uc_cap(function, loop, &others, request.rank, shape, factor, &ignored);
  return factor ? factor : 1;
}

uint64_t uc_requested_copies(struct uc_function *function, struct uc_loop *loop,
                             const struct uc_site *site) {
  uint64_t copies = product(uc_copies(function, loop), requested_factor(function, loop, site));
  while ((loop = uc_parent_loop(loop))) {
    struct uc_site outer = uc_site_of(loop);
    uint64_t factor = requested_factor(function, loop, &outer);
    /* A request that is too large by itself will be declined by itself. */
    if (factor <= uc_value(&outer.settings, UC_MAX_COPIES, 0))
      copies = product(copies, factor);
  }
  return copies;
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

unsigned uc_cap(struct uc_function *function, struct uc_loop *loop,
                const struct uc_settings *settings, unsigned rank, enum uc_shape shape,
                unsigned factor, struct uc_decision *decision) {
  struct capping capping = {settings, rank, factor, factor, decision};
  if (shape == UC_SHAPE_UP_TO_BOUND)
    bound(&capping, UC_MAX_UPPER_BOUND, "bound", 0, 1);
  if (shape >= UC_SHAPE_PEELED)
    bound(&capping, UC_FULL_MAX_COUNT, "trip count", 0, 1);
  else
    bound(&capping, UC_MAX_COUNT, "factor", 0, 1);
  uint64_t copies = uc_copies(function, loop);
  bound(&capping, UC_MAX_COPIES, "copy count", shape == UC_SHAPE_WITH_REMAINDER ? copies : 0,
        copies);
  if (holds(&capping, UC_MAX_LOADS))
    bound(&capping, UC_MAX_LOADS, "load count", 0, uc_survey(function, loop).loads);
  if (holds(&capping, UC_MAX_REGISTERS)) {
    struct uc_pressure pressure = uc_pressure(function, loop);
    bound(&capping, UC_MAX_REGISTERS, "live value count", pressure.fixed, pressure.per_copy);
  }
  return capping.most;
}
