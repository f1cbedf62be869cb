/* Unroll-and-jam without Polly. LLVM's version has no run-time checks, but it gives each copy its
 * own scalars and takes subscripts that are not affine, neither of which Polly can. */
#include "passes/hints.h"
#include "passes/nests/stage.h"
#include "passes/requests/caps.h"

static bool jam(struct uc_function *function, const struct uc_nest_loop *outer) {
  struct uc_loop *inner = uc_child_loop(function, outer->loop, 0);
  const struct uc_settings *settings = &outer->site.settings;
  const unsigned factor = uc_value(settings, UC_UNROLL_AND_JAM, 0);
  if (!uc_asks_for(settings, UC_UNROLL_AND_JAM) || !inner || uc_child_loop(function, inner, 0) ||
      factor * uc_copies(function, inner) > uc_value(settings, UC_MAX_COPIES, 0))
    return false;
  const struct uc_trips trips = uc_trips_of(function, outer->loop);
  if (!trips.countable || trips.early_exits || (trips.max && trips.max <= factor) ||
      !uc_can_copy(outer->loop))
    return false;
  uc_normalize_loops(function);
  if (!uc_llvm_can_jam(function, outer->loop))
    return false;
  /* The copies for the leftover iterations keep this mark, and so get no verdict. */
  struct uc_loop *const both[] = {outer->loop, inner};
  for (size_t i = 0; i < 2; i++)
    uc_set_flag(both[i], UC_HINT_SETTLED);
  const bool is_jammed = uc_llvm_jam(function, outer->loop, factor);
  for (size_t i = 0; i < 2; i++) {
    uc_drop_hints(both[i], UC_HINT_SETTLED);
    if (is_jammed)
      uc_mark_rewritten(both[i], true);
  }
  if (is_jammed) {
    uc_drop_hints(outer->loop, UC_LLVM_JAM);
    uc_set_hint(inner, UC_HINT_INNER_COPIES, factor * uc_hint(inner, UC_HINT_INNER_COPIES, 1));
    uc_run_passes(function, "loop-simplify");
  }
  return is_jammed;
}

bool uc_jam_without_polly(struct uc_nest *nest, bool looks_inside) {
  for (struct uc_nest_loop *each = nest->loops; each; each = looks_inside ? each->next : NULL)
    if (jam(nest->function, each)) {
      uc_reply(each, UC_UNROLL_AND_JAM, UC_NEST_APPLIED);
      return true;
    }
  return false;
}
