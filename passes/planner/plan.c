#include "passes/planner/plan.h"

const struct uc_plan *uc_extend(struct uc_pool *pool, const struct uc_plan *plan,
                                const struct uc_transformation *transformation,
                                struct uc_loop *loop, unsigned value) {
  struct uc_plan *longer = UC_NEW(pool, struct uc_plan, 1);
  *longer = (struct uc_plan){transformation, loop, value, plan};
  return longer;
}

unsigned uc_planned(const struct uc_plan *plan, const struct uc_transformation *transformation,
                    const struct uc_loop *loop) {
  for (; plan; plan = plan->rest)
    if (plan->loop == loop && plan->transformation == transformation)
      return plan->value;
  return 0;
}
