/* Runs trials, and weighs their speed against their size. */
#include "passes/planner/trials.h"
#include "passes/analysis/body.h"
#include "passes/cost/cycles.h"
#include "passes/hints.h"
#include "passes/remarks/remark.h"
#include <math.h>

enum {
  /* Code of this many more bytes must be twice as fast to be worth it. */
  BYTES_PER_DOUBLING = 40000,
  /* Code whose size has changed by this much has little left in common with what it was. */
  WHOLLY_NEW_BYTES = 1500,
  /* Machine code that the trials of one nest may generate. */
  BUDGET_BYTES = 150000,
  /* For a loop of unknown length: enough to fill any vector loop a few times, with a remainder. */
  ASSUMED_TRIPS = 267,
};

/* The model is not trusted to see smaller differences than these. */
static const double CLEAR_GAIN = 1.10;
static const double TIE = 1.03;
/* And it errs by up to this much more, the less two pieces of code have in common. */
static const double MODEL_ERROR = 0.18;

const struct uc_plan *uc_extend(struct uc_pool *pool, const struct uc_plan *plan,
                                struct uc_loop *loop, const char *hint, unsigned value) {
  struct uc_plan *longer = UC_NEW(pool, struct uc_plan, 1);
  *longer = (struct uc_plan){{loop, hint, value}, plan};
  return longer;
}

static size_t length(const struct uc_plan *plan) { return plan ? 1 + length(plan->rest) : 0; }

/* Lists the marks in the order in which they were added. */
static struct uc_mark *flatten(const struct uc_plan *plan, struct uc_mark *to) {
  if (!plan)
    return to;
  to = flatten(plan->rest, to);
  *to = plan->mark;
  return to + 1;
}

static double merit_of(const struct uc_contest *contest, const struct uc_result *result) {
  if (!result->plan)
    return 1;
  if (contest->aim == UC_AIM_SIZE)
    return (double)contest->clangs.code->bytes / result->code->bytes;
  double growth = (double)result->growth / BYTES_PER_DOUBLING / contest->prominence;
  if (contest->aim == UC_AIM_SPEED)
    return result->speedup;
  double doubt = MODEL_ERROR * fmin(1, fabs((double)result->growth) / WHOLLY_NEW_BYTES);
  return result->speedup / (1 + fmax(growth, doubt));
}

struct uc_result uc_try(struct uc_contest *contest, const struct uc_plan *plan) {
  struct uc_result result = {.plan = plan};
  if (contest->spent > BUDGET_BYTES)
    return result;
  size_t count = length(contest->given) + length(plan);
  struct uc_mark *marks = UC_NEW(contest->pool, struct uc_mark, count);
  flatten(plan, flatten(contest->given, marks));
  result.code = uc_trial_run(contest->trial, marks, count, contest->point,
                             !plan && contest->needs_vectors, contest->pool);
  if (!result.code)
    return result;
  double cycles = uc_cycles(result.code);
  if (!plan) {
    contest->clangs.code = result.code;
    contest->clang_cycles = cycles;
  }
  contest->spent += result.code->bytes;
  /* Whether branches are predicted depends on the data, so a gain must hold either way. */
  result.speedup = fmin(contest->clang_cycles / cycles,
                        (contest->clang_cycles + uc_misprediction_cycles(contest->clangs.code)) /
                            (cycles + uc_misprediction_cycles(result.code)));
  result.growth = (int64_t)result.code->bytes - (int64_t)contest->clangs.code->bytes;
  result.merit = merit_of(contest, &result);
  if (contest->site && contest->function->session->explaining)
    uc_report_candidate(contest->function, contest->site, &result, cycles);
  return result;
}

/* The merit past which a plan displaces the best so far. */
static double bar(const struct uc_contest *contest) {
  if (contest->aim == UC_AIM_SIZE)
    return contest->best.merit;
  if (contest->best.plan)
    return contest->best.merit * TIE;
  return contest->aim == UC_AIM_SPEED ? 1 / TIE : CLEAR_GAIN;
}

bool uc_enter(struct uc_contest *contest, const struct uc_result *result) {
  if (!result->code || result->merit <= bar(contest))
    return false;
  contest->best = *result;
  return true;
}

static bool is_given(const struct uc_contest *contest, const struct uc_loop *loop) {
  for (const struct uc_plan *plan = contest->given; plan; plan = plan->rest)
    if (plan->mark.loop == loop)
      return true;
  return false;
}

static void assume_trips(struct uc_function *function, struct uc_loop *loop, void *data) {
  struct uc_contest *contest = data;
  struct uc_trips trips = uc_trips_of(function, loop);
  unsigned bound = trips.exact ? trips.exact : trips.max < ASSUMED_TRIPS ? trips.max : 0;
  if ((!trips.exact || trips.early_exits) && !is_given(contest, loop))
    contest->given = uc_extend(contest->pool, contest->given, loop, UC_HINT_ASSUMED_TRIPS,
                               bound ? bound : ASSUMED_TRIPS);
}

bool uc_begin_contest(struct uc_contest *contest) {
  contest->trial = uc_trial_new(contest->function, contest->nest);
  if (!contest->trial)
    return false;
  uc_each_loop(contest->function, contest->nest, assume_trips, contest);
  if (contest->nest)
    assume_trips(contest->function, contest->nest, contest);
  contest->best = contest->clangs = uc_try(contest, NULL);
  if (!contest->clangs.code)
    uc_end_contest(contest);
  return contest->clangs.code;
}

void uc_end_contest(struct uc_contest *contest) { uc_trial_free(contest->trial); }
