#include "passes/planner/budget.h"
#include "passes/llvm/frequencies.h"
#include <math.h>

enum {
  /* What a trial costs before its first instruction. */
  TRIAL_OVERHEAD = 150,
  /* What any module may spend, and what it may for each instruction of its own. */
  ALLOWANCE = 8000,
  ALLOWANCE_PER_INSTRUCTION = 2,
  /* The instructions that it is worth trying to save all of a function's time. */
  INSTRUCTIONS_PER_FUNCTION = 8000,
  /* And this many times more for a hope that is likely to come true. */
  LIKELY = 5,
};

bool uc_is_worth_trying(double value, bool is_likely, uint64_t instructions) {
  return value * INSTRUCTIONS_PER_FUNCTION * (is_likely ? LIKELY : 1) >
         TRIAL_OVERHEAD + instructions;
}

bool uc_spend(struct uc_function *function, const struct uc_settings *settings,
              uint64_t instructions) {
  struct uc_session *session = function->session;
  if (!session->budget)
    session->budget = ALLOWANCE + ALLOWANCE_PER_INSTRUCTION * uc_module_size(function);
  /* Who raises max_size has agreed to wait for it. */
  double usual = uc_schema[UC_MAX_SIZE].default_value;
  uint64_t price =
      (TRIAL_OVERHEAD + instructions) * usual / fmax(usual, uc_value(settings, UC_MAX_SIZE, 0));
  if (session->spent + price > session->budget)
    return false;
  session->spent += price;
  return true;
}
