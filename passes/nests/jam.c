/* Meets requests for unroll_and_jam and interchange with the planner's own jam, which needs no
 * Polly and takes nests that Polly cannot model. */
#include "passes/transform/jam/jam.h"
#include "passes/nests/stage.h"
#include "passes/requests/caps.h"

static bool meet(struct uc_nest *nest, struct uc_nest_loop *outer) {
  struct uc_function *function = nest->function;
  const struct uc_settings *settings = &outer->site.settings;
  const struct uc_nest_loop *inner = outer->next;
  if (outer->is_innermost || !inner->is_innermost)
    return false;
  const bool jams = uc_asks_for(settings, UC_UNROLL_AND_JAM);
  const unsigned factor = jams ? uc_value(settings, UC_UNROLL_AND_JAM, 0) : 0;
  const unsigned most = uc_trips_of(function, outer->loop).max;
  if (!(jams || uc_asks_for(settings, UC_INTERCHANGE) ||
        uc_asks_for(&inner->site.settings, UC_INTERCHANGE)) ||
      (most && most <= factor) ||
      factor * uc_copies(function, inner->loop) > uc_value(settings, UC_MAX_COPIES, 0) ||
      !uc_jam_on_request(function, outer->loop, factor, &nest->is_checked))
    return false;
  uc_reply(jams || uc_asks_for(settings, UC_INTERCHANGE) ? outer : outer->next,
           jams ? UC_UNROLL_AND_JAM : UC_INTERCHANGE, UC_NEST_APPLIED);
  return true;
}

bool uc_jam_without_polly(struct uc_nest *nest, bool looks_inside) {
  for (struct uc_nest_loop *each = nest->loops; each; each = looks_inside ? each->next : NULL)
    if (meet(nest, each))
      return true;
  return false;
}

bool uc_asks_only_for_jam(const struct uc_nest *nest, bool or_interchange) {
  for (const struct uc_nest_loop *each = nest->loops; each; each = each->next)
    for (int key = UC_POLLY; uc_is_nest_key(key); key++)
      if (key != UC_UNROLL_AND_JAM && !(key == UC_INTERCHANGE && or_interchange) &&
          uc_asks_for(&each->site.settings, key))
        return false;
  return true;
}
