/* Later layers win key by key. clang's own hints count as loop pragmas: they beat everything but
 * settings that come with override_pragmas. */
#include "passes/requests/precedence.h"

static void unset(struct uc_settings *settings, enum uc_key key) {
  settings->at[key] = (struct uc_setting){0};
}

/* Whether `key` bears on how a loop is unrolled, so that an unroll hint has the last word on it. */
static bool steers_unrolling(enum uc_key key) {
  return key != UC_MAX_COPIES && key != UC_VECTORIZE && key != UC_HEURISTIC &&
         key != UC_MAX_GROWTH && key != UC_OVERRIDE_PRAGMAS && !uc_is_nest_key(key);
}

static bool sets_factor(const struct uc_settings *settings) {
  return uc_is_set(settings, UC_UNROLL) || uc_is_set(settings, UC_COUNT);
}

static bool sets_limit(const struct uc_settings *settings) {
  static const enum uc_key limits[] = {UC_FULL_MAX_COUNT,  UC_MAX_COUNT,     UC_PARTIAL,
                                       UC_RUNTIME,         UC_REMAINDER,     UC_MAX_LOADS,
                                       UC_MAX_UPPER_BOUND, UC_MAX_REGISTERS, UC_MAX_SIZE};
  for (unsigned i = 0; i < sizeof limits / sizeof *limits; i++)
    if (uc_is_set(settings, limits[i]))
      return true;
  return false;
}

static bool is_off(const struct uc_settings *settings) {
  return uc_value(settings, UC_UNROLL, 0) == UC_UNROLL_OFF;
}

static struct uc_settings overriding_of(const struct uc_sources *sources) {
  struct uc_settings all = {0};
  if (uc_value(&sources->scope_pragmas, UC_OVERRIDE_PRAGMAS, 0))
    uc_overlay(&all, &sources->scope_pragmas);
  if (uc_value(&sources->loop_pragmas, UC_OVERRIDE_PRAGMAS, 0))
    uc_overlay(&all, &sources->loop_pragmas);
  uc_overlay(&all, &sources->overriding);
  return all;
}

/* A hint is obeyed as it stands, so one that a limit overrides goes on as a setting instead. */
static void restate_hint(struct uc_settings *settings, const struct uc_hints *hints) {
  struct uc_settings restated = {0};
  const bool counted = hints->unroll == UC_HINT_COUNT;
  restated.at[counted ? UC_COUNT : UC_UNROLL] =
      (struct uc_setting){.layer = UC_LOOP_PRAGMA,
                          .value = counted ? hints->count : UC_UNROLL_FULL,
                          .file = hints->file,
                          .line = hints->line};
  uc_overlay(settings, &restated);
}

/* Lays the user's unroll hint on the weaker layers. Returns whether the hint itself stays. */
static bool lay_unroll_hint(struct uc_settings *settings, const struct uc_hints *hints,
                            const struct uc_settings *overriding) {
  if (hints->unroll < UC_HINT_OFF || sets_factor(overriding))
    return false;
  if (hints->unroll != UC_HINT_OFF && sets_limit(overriding)) {
    restate_hint(settings, hints);
    return false;
  }
  for (int key = 0; key < UC_KEY_COUNT; key++)
    if (steers_unrolling(key))
      unset(settings, key);
  return true;
}

static void resolve_unrolling(struct uc_resolution *result, const struct uc_hints *hints) {
  const struct uc_settings *settings = &result->settings;
  const bool rolled = is_off(settings) || uc_value(settings, UC_COUNT, 0) == 1;
  /* clang has already done all that its own flag asks for. */
  result->disable_unrolling = rolled && settings->at[UC_UNROLL].layer != UC_FLAG;
  if (hints->unroll == UC_HINT_OFF_BY_DEFAULT)
    result->drop_unroll_hints = rolled ? result->disable_unrolling : uc_enables_unrolling(settings);
  else
    result->drop_unroll_hints = hints->unroll != UC_HINT_NONE;
}

static void resolve_vectorizing(struct uc_resolution *result, const struct uc_hints *hints,
                                const struct uc_settings *overriding) {
  struct uc_settings *settings = &result->settings;
  if (uc_is_set(overriding, UC_VECTORIZE))
    result->drop_vectorize_hints = uc_value(overriding, UC_VECTORIZE, 0)
                                       ? hints->no_vectorize
                                       : hints->vectorize || hints->no_vectorize;
  else if (hints->vectorize || hints->no_vectorize)
    unset(settings, UC_VECTORIZE);
  result->disable_vectorizing = !uc_value(settings, UC_VECTORIZE, true);
}

static void resolve_interleaving(struct uc_resolution *result, const struct uc_hints *hints,
                                 const struct uc_settings *overriding) {
  struct uc_settings *settings = &result->settings;
  if (uc_is_set(overriding, UC_INTERLEAVE) || is_off(overriding))
    result->drop_interleave_hint = hints->interleave;
  else if (hints->interleave)
    unset(settings, UC_INTERLEAVE);
  if (is_off(settings) && settings->at[UC_UNROLL].rank > settings->at[UC_INTERLEAVE].rank)
    unset(settings, UC_INTERLEAVE);
  result->interleave = (unsigned)uc_value(settings, UC_INTERLEAVE, 0);
}

struct uc_resolution uc_resolve(const struct uc_sources *sources, const struct uc_hints *hints) {
  struct uc_resolution result = {0};
  const struct uc_settings overriding = overriding_of(sources);
  uc_overlay(&result.settings, &sources->flags);
  uc_overlay(&result.settings, &sources->policy);
  uc_overlay(&result.settings, &sources->scope_pragmas);
  const bool hint_stays = lay_unroll_hint(&result.settings, hints, &overriding);
  uc_overlay(&result.settings, &sources->loop_pragmas);
  uc_overlay(&result.settings, &overriding);

  if (!hint_stays)
    resolve_unrolling(&result, hints);
  result.obeys_nounroll = hints->unroll == UC_HINT_OFF && !result.drop_unroll_hints;
  resolve_vectorizing(&result, hints, &overriding);
  resolve_interleaving(&result, hints, &overriding);
  return result;
}
