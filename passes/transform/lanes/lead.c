#include "passes/transform/lanes/lead.h"
#include "passes/analysis/body.h"
#include "passes/transform/steps/iteration.h"

/* The target's costs are too rough to show a smaller gain. */
static const double LEAST_GAIN = 1.5;

bool uc_hinders_llvm(const struct uc_lanes *lanes) {
  UC_EACH_INSTRUCTION(each, lanes->loop) {
    const struct uc_lane_value *facts = uc_lane_value(lanes, each.at);
    if (facts->variation == UC_PERIODIC && (LLVMIsALoadInst(each.at) || LLVMIsAPHINode(each.at)))
      return true;
    if (facts->stride && uc_lane_value(lanes, uc_address_of(each.at))->is_loaded)
      return true;
  }
  return false;
}

static bool plan_lead(struct uc_lead *lead, uc_lead_planner *plan) {
  struct uc_lanes *lanes = lead->lanes;
  return lanes && lanes->narrowest && plan(lead) && lead->width % lanes->period == 0 &&
         uc_plan_overlaps(lanes, lanes->loop, lead->width);
}

void uc_propose_lead(struct uc_search *search, struct uc_loop_facts *facts,
                     const struct uc_transformation *transformation, enum uc_key key,
                     uc_lead_planner *plan) {
  struct uc_function *function = facts->tree->function;
  if (!uc_is_plain_innermost(facts) || !facts->trips.countable ||
      !uc_may_use_lanes(function, facts->loop, &facts->site.settings, key))
    return;
  /* The transformations of this folder share one examination. */
  struct uc_pool *pool = facts->tree->pool;
  if (!*uc_slot(pool, &LEAST_GAIN, (uintptr_t)facts)) {
    struct uc_lanes **lanes = UC_NEW(pool, struct uc_lanes *, 1);
    *lanes = uc_examine_lanes(function, facts->loop, pool);
    *uc_slot(pool, &LEAST_GAIN, (uintptr_t)facts) = (void *)lanes;
  }
  struct uc_lead lead = {.lanes =
                             *(struct uc_lanes **)*uc_slot(pool, &LEAST_GAIN, (uintptr_t)facts)};
  if (!plan_lead(&lead, plan) || lead.gain.speedup < LEAST_GAIN ||
      (facts->trips.max && facts->trips.max < 2 * lead.fewest))
    return;
  uc_propose_modelled(search, facts, transformation, lead.width, lead.gain);
}

/* A counter that wraps must be back at its start after a period. */
static void test_periods(struct uc_pass *setup, LLVMBasicBlockRef bail) {
  const struct uc_lanes *lanes = setup->lanes;
  UC_EACH_PHI(phi, lanes->block) {
    if (uc_lane_value(lanes, phi)->variation != UC_PERIODIC)
      continue;
    LLVMValueRef moved = LLVMBuildICmp(setup->builder, LLVMIntNE, uc_scalar(setup, phi, 0),
                                       uc_scalar(setup, phi, lanes->period), "");
    uc_bail_if(setup, moved, bail);
  }
}

static void write_rest(const struct uc_lead *lead, struct uc_detour *detour, struct uc_pass *last,
                       struct uc_pass *after, LLVMValueRef *vectors) {
  const struct uc_lanes *lanes = lead->lanes;
  struct uc_iteration *rest = uc_iteration_after(detour, NULL);
  LLVMValueRef results[UC_MOST_CARRIED] = {0}, *result = results;
  if (lanes->carried_count)
    lead->finish(after, lead->data, vectors, results);
  UC_EACH_PHI(phi, lanes->block) {
    const struct uc_lane_value *facts = uc_lane_value(lanes, phi);
    LLVMValueRef value = facts->is_carried ? *result++
                         : facts->variation == UC_VARYING
                             ? uc_scalar(last, uc_next_of(lanes->loop, phi), last->width - 1)
                             : uc_scalar(after, phi, 0);
    uc_substitute(rest, phi, value);
  }
  LLVMPositionBuilderAtEnd(detour->builder, LLVMGetInsertBlock(after->builder));
  uc_write_rest(rest);
}

static void write_passes(const struct uc_lead *lead, struct uc_detour *detour,
                         LLVMValueRef covered) {
  struct uc_lanes *lanes = lead->lanes;
  LLVMBasicBlockRef bail = uc_add_block(detour), body = uc_add_block(detour);
  struct uc_pass *setup =
      uc_begin_pass(lanes, NULL, LLVMGetInsertBlock(detour->builder), lead->width);
  struct uc_pass *pass = uc_begin_pass(lanes, setup, body, lead->width);
  uc_test_overlaps(setup, covered, bail);
  test_periods(setup, bail);
  LLVMBasicBlockRef first = LLVMGetInsertBlock(setup->builder);

  LLVMValueRef phis[UC_MOST_VECTORS], vectors[UC_MOST_VECTORS];
  unsigned count = lanes->carried_count ? lead->start(setup, lead->data, vectors) : 0;
  pass->index = uc_build_phi(pass->builder, pass->index, first);
  for (unsigned i = 0; i < count; i++)
    vectors[i] = phis[i] = uc_build_phi(pass->builder, vectors[i], first);
  uc_widen_accesses(pass, true);
  if (count)
    lead->step(pass, lead->data, vectors);
  uc_widen_accesses(pass, false);
  for (unsigned i = 0; i < count; i++)
    uc_add_incoming(phis[i], vectors[i], body);
  uc_close_counted_loop(detour, pass->builder, pass->index, lead->width, covered);

  struct uc_pass *after = uc_begin_pass(lanes, setup, LLVMGetInsertBlock(pass->builder), 0);
  after->index = covered;
  write_rest(lead, detour, pass, after, vectors);
  LLVMBuildBr(setup->builder, body);
  LLVMPositionBuilderAtEnd(setup->builder, bail);
  uc_resume_at_start(detour, bail);
  LLVMBuildBr(setup->builder, detour->resume);
  uc_end_pass(after);
  uc_end_pass(pass);
  uc_end_pass(setup);
}

bool uc_write_lead(struct uc_function *function, struct uc_loop *loop, uc_lead_planner *plan) {
  struct uc_pool *pool = uc_pool_new();
  struct uc_lead lead = {.lanes = uc_examine_lanes(function, loop, pool)};
  bool can = uc_can_detour(loop) && plan_lead(&lead, plan);
  if (can) {
    uc_note_ranges(lead.lanes);
    uc_prepare_overlaps(lead.lanes, loop);
    LLVMValueRef backedges = uc_compute_before(function, lead.lanes->backedges, loop);
    struct uc_detour detour;
    uc_begin_detour(&detour, function, loop, pool);
    uc_go_on_if_within(&detour, backedges, lead.fewest, lead.most ? lead.most : UINT64_MAX);
    write_passes(&lead, &detour, uc_build_multiple(detour.builder, backedges, lead.width));
    uc_end_detour(&detour);
  }
  uc_pool_free(pool);
  return can;
}
