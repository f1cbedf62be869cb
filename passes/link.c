/* Link-time optimization runs without uclang, and knows only LLVM's own loop metadata. So a loop
 * under orders is finished at compile time, and then marked as not to be unrolled. */
#include "passes/body.h"
#include "passes/caps.h"
#include "passes/hints.h"
#include "passes/ledger.h"
#include "passes/stages.h"

/* Whether the policy has a say in how the loop is unrolled that metadata cannot carry. */
static bool is_governed(const struct uc_settings *settings) {
  static const enum uc_key keys[] = {
      UC_COUNT,   UC_THRESHOLD, UC_PARTIAL_THRESHOLD, UC_FULL_MAX_COUNT,
      UC_PARTIAL, UC_MAX_COUNT, UC_MAX_COPIES,        UC_MAX_UPPER_BOUND,
      UC_RUNTIME, UC_REMAINDER, UC_MAX_REGISTERS,     UC_MAX_LOADS,
      UC_PEEL};
  for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
    if (uc_is_set(settings, keys[i]))
      return true;
  return uc_value(settings, UC_UNROLL, 0) == UC_UNROLL_FULL;
}

static void look_for_orders(struct uc_function *function, struct uc_loop *loop, void *found) {
  struct uc_site site = uc_site_of(loop);
  struct uc_request request = uc_request_of(function, loop, &site);
  uc_record_default(function, &site, &(struct uc_decision){.action = UC_LEFT_TO_LINKER});
  if (request.wish == UC_WISH_OFF && uc_hint(loop, UC_LLVM_WIDTH, 0) <= 1)
    return;
  /* A pragma that fails in the linker is reported there without a place, and past any -Wno. */
  bool may_fail = request.is_hint && request.wish != UC_WISH_COUNT &&
                  uc_value(&site.settings, UC_HEURISTIC, true);
  *(bool *)found |=
      may_fail || is_governed(&site.settings) || uc_hint(loop, UC_HINT_HELD, 0) ||
      uc_hint(loop, UC_HINT_WIDTH, 0) ||
      uc_requested_copies(function, loop, &site) > uc_value(&site.settings, UC_MAX_COPIES, 0);
}

bool uc_must_finish(struct uc_function *function) {
  bool found = false;
  uc_each_loop(function, NULL, look_for_orders, &found);
  return found;
}

static void seal(struct uc_function *function, struct uc_loop *loop, void *unused) {
  (void)unused;
  struct uc_site site = uc_site_of(loop);
  bool is_held = uc_hint(loop, UC_HINT_HELD, 0);
  if (!is_governed(&site.settings) && !is_held)
    return;
  if (uc_request_of(function, loop, &site).wish != UC_WISH_OFF)
    uc_set_flag(loop, UC_LLVM_UNROLL_DISABLE);
  /* Vectorizing an unrolled loop would copy its body once more. */
  if (uc_hint(loop, UC_HINT_INNER_COPIES, 1) > 1 && !uc_has_vector_hints(loop))
    uc_set_hint(loop, UC_LLVM_VECTORIZED, 1);
}

void uc_seal_loops(struct uc_function *function) { uc_each_loop(function, NULL, seal, NULL); }
