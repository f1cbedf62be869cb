/* Link-time optimization runs without uclang, and knows only LLVM's own loop metadata. So a loop
 * under orders is finished at compile time, and then marked as not to be unrolled. */
#include "passes/analysis/body.h"
#include "passes/hints.h"
#include "passes/requests/caps.h"
#include "passes/stages.h"
#include "passes/unroll/unroll.h"
#include <stdio.h>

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

/* A pragma that fails in the linker is reported there without a place, and past any -Wno. One that
 * waits behind another transformation is not yet known to be within max_copies. */
static bool is_unsafe_in_linker(struct uc_loop *loop, const struct uc_request *request) {
  return (request->is_hint && (request->wish == UC_WISH_SOME || request->wish == UC_WISH_FULL)) ||
         uc_hint(loop, UC_LLVM_AFTER_VECTORIZING, 0) ||
         uc_hint(loop, UC_LLVM_AFTER_DISTRIBUTING, 0);
}

static void look_for_orders(struct uc_function *function, struct uc_loop *loop, void *found) {
  struct uc_site site = uc_site_of(loop);
  struct uc_request request = uc_request_of(function, loop, &site);
  bool may_fail =
      is_unsafe_in_linker(loop, &request) && !uc_heuristic_is_set_off(function, &site.settings);
  bool is_ruled = request.wish != UC_WISH_OFF &&
                  (is_governed(&site.settings) || uc_hint(loop, UC_HINT_ROLLED, 0));
  *(bool *)found |= uc_declines_request(function, loop) || uc_hint(loop, UC_HINT_DECLINED, 0) ||
                    may_fail || is_ruled || uc_hint(loop, UC_HINT_WIDTH, 0) ||
                    uc_hint(loop, UC_HINT_SCHEDULED, 0);
}

static void leave(struct uc_function *function, struct uc_loop *loop, void *unused) {
  (void)unused;
  uc_leave_to_linker(function, loop);
}

static bool must_finish(struct uc_function *function) {
  bool found = false;
  uc_each_loop(function, NULL, look_for_orders, &found);
  if (!found && function->session->explaining)
    uc_each_loop(function, NULL, leave, NULL);
  return found;
}

/* Runs the part of LLVM's late pipeline that shapes loops. */
void uc_finish_for_link(struct uc_function *function) {
  if (!must_finish(function))
    return;
  uc_before_vectorizer(function);
  char pipeline[256];
  snprintf(pipeline, sizeof pipeline,
           "loop(loop-rotate,loop-deletion),inject-tli-mappings,"
           "loop-vectorize<%sinterleave-forced-only;%svectorize-forced-only>,"
           "instcombine<no-verify-fixpoint>,simplifycfg,loop-unroll",
           function->session->forced_only ? "" : "no-", function->session->vectorizes ? "no-" : "");
  uc_run_passes(function, pipeline);
}

static void seal(struct uc_function *function, struct uc_loop *loop, void *unused) {
  (void)function;
  (void)unused;
  struct uc_site site = uc_site_of(loop);
  if (!uc_has_hints(loop))
    uc_restore_hints(loop, &site.settings);
  if (is_governed(&site.settings) || uc_hint(loop, UC_HINT_ROLLED, 0) ||
      uc_hint(loop, UC_HINT_DECLINED, 0))
    uc_set_flag(loop, UC_LLVM_UNROLL_DISABLE);
}

void uc_seal_loops(struct uc_function *function) { uc_each_loop(function, NULL, seal, NULL); }
