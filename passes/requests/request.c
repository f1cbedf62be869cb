/* Reads a loop's metadata and settings as one request. The front end has settled precedence: where
 * both speak, the metadata has won. */
#include "passes/requests/request.h"
#include "passes/analysis/body.h"
#include "passes/cost/targets.h"
#include "passes/growth/ledger.h"
#include "passes/hints.h"
#include "passes/stages.h"

struct uc_request uc_request_in(struct uc_function *function, const struct uc_settings *settings) {
  unsigned count = uc_value(settings, UC_COUNT, 0);
  enum uc_unroll_mode mode = uc_value(settings, UC_UNROLL, 0);
  if (mode == UC_UNROLL_OFF || count == 1 ||
      (function->session->forced_only && !uc_enables_unrolling(settings)))
    return (struct uc_request){.wish = UC_WISH_OFF};
  if (count)
    return (struct uc_request){
        .wish = UC_WISH_COUNT, .count = count, .rank = settings->at[UC_COUNT].rank};
  if (mode == UC_UNROLL_FULL)
    return (struct uc_request){.wish = UC_WISH_FULL, .rank = settings->at[UC_UNROLL].rank};
  return (struct uc_request){0};
}

struct uc_request uc_request_of(struct uc_function *function, struct uc_loop *loop,
                                const struct uc_site *site) {
  unsigned count = uc_hint(loop, UC_LLVM_UNROLL_COUNT, 0);
  if (uc_hint(loop, UC_LLVM_UNROLL_DISABLE, 0) || count == 1 || uc_hint(loop, UC_HINT_DECLINED, 0))
    return (struct uc_request){.wish = UC_WISH_OFF, .is_hint = true};
  if (count)
    return (struct uc_request){.wish = UC_WISH_COUNT, .count = count, .is_hint = true};
  if (uc_hint(loop, UC_LLVM_UNROLL_FULL, 0))
    return (struct uc_request){.wish = UC_WISH_FULL, .is_hint = true};
  if (uc_hint(loop, UC_LLVM_UNROLL_ENABLE, 0))
    return (struct uc_request){.wish = UC_WISH_SOME, .is_hint = true};
  if (uc_hint(loop, UC_LLVM_ONLY_FORCED, 0))
    return (struct uc_request){.wish = UC_WISH_OFF, .is_hint = true};
  return uc_request_in(function, &site->settings);
}

void uc_withdraw_pragma(struct uc_loop *loop) {
  uc_drop_hints(loop, UC_LLVM_UNROLL_ENABLE);
  uc_drop_hints(loop, UC_LLVM_UNROLL_FULL);
  uc_drop_hints(loop, UC_LLVM_UNROLL_COUNT);
}

enum uc_author uc_author_of(const struct uc_request *request, const struct uc_site *site) {
  if (request->wish == UC_WISH_NONE)
    return UC_BY_LLVM;
  enum uc_key key = request->wish == UC_WISH_COUNT ? UC_COUNT : UC_UNROLL;
  return request->is_hint || site->settings.at[key].layer >= UC_SCOPE_PRAGMA ? UC_BY_PRAGMA
                                                                             : UC_BY_POLICY;
}

bool uc_heuristic_is_set_off(struct uc_function *function, const struct uc_settings *settings) {
  const struct uc_claims *claims = function->session->claims;
  return !uc_value(settings, UC_HEURISTIC, true) ||
         (claims && claims->mode == UC_WITHOUT_HEURISTIC);
}

bool uc_heuristic_is_asked_for(struct uc_function *function, const struct uc_settings *settings) {
  return !uc_heuristic_is_set_off(function, settings) &&
         (function->session->level > 1 || uc_is_set(settings, UC_HEURISTIC) ||
          uc_is_set(settings, UC_MIN_SAVINGS_PERCENT) || uc_is_set(settings, UC_MAX_SIZE));
}

bool uc_heuristic_is_on(struct uc_function *function, const struct uc_settings *settings) {
  return uc_heuristic_is_asked_for(function, settings) && uc_target_is_modelled(function);
}

bool uc_has_vector_hints(struct uc_loop *loop) {
  return uc_hint(loop, UC_LLVM_VECTORIZE, 2) != 2 || uc_hint(loop, UC_LLVM_WIDTH, 0) ||
         uc_hint(loop, UC_LLVM_INTERLEAVE, 0) || uc_hint(loop, UC_LLVM_VECTORIZED, 0);
}

static bool awaits_jam(struct uc_loop *loop) {
  return loop && (uc_hint(loop, UC_LLVM_JAM_COUNT, 0) || uc_hint(loop, UC_LLVM_JAM_ENABLE, 0));
}

bool uc_is_open(struct uc_function *function, struct uc_loop *loop, const struct uc_site *site) {
  return uc_heuristic_is_on(function, &site->settings) &&
         uc_request_of(function, loop, site).wish == UC_WISH_NONE &&
         !uc_hint(loop, UC_LLVM_VECTORIZE, 0) && uc_hint(loop, UC_LLVM_WIDTH, 0) <= 1 &&
         !uc_hint(loop, UC_HINT_SCHEDULED, 0) && !uc_hint(loop, UC_LLVM_DISTRIBUTE, 0) &&
         !awaits_jam(loop) && !awaits_jam(uc_parent_loop(loop));
}

bool uc_is_cold(struct uc_function *function, struct uc_loop *loop) {
  return function->for_size || uc_hint(loop, UC_HINT_COLD, 0) || uc_profiled_cold(function, loop);
}

static void mark_if_cold(struct uc_function *function, struct uc_loop *loop, void *unused) {
  (void)unused;
  if (uc_has_hints(loop) && !uc_hint(loop, UC_HINT_COLD, 0) && uc_profiled_cold(function, loop))
    uc_set_flag(loop, UC_HINT_COLD);
}

void uc_mark_cold_loops(struct uc_function *function) {
  uc_each_loop(function, NULL, mark_if_cold, NULL);
}
