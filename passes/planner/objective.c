#include "passes/planner/objective.h"
#include <math.h>

enum {
  /* Under the default max_size, the bytes that it is worth to run a function e times as fast. */
  BYTES_PER_FUNCTION = 80000,
  /* A function of more instructions takes that much more of a program's time, on average. */
  USUAL_FUNCTION = 400,
  LARGEST_FUNCTION = 4 * USUAL_FUNCTION,
  /* Code whose size has changed by this much has little left in common with what it was. */
  WHOLLY_NEW_BYTES = 1500,
};

/* A trial is not trusted to see a smaller gain over clang's code, or over another candidate's. */
static const double CLEAR_GAIN = 1.10;
static const double TIE = 1.03;
/* And it errs by up to this much more, the less two pieces of code have in common. */
static const double MODEL_ERROR = 0.08;

/* Guarded code is estimated more roughly, and with these odds it is long enough to run at all. */
static const double GUARDED_MARGIN = 1.4;
static const double GUARDED_ODDS = 0.15;

/* Who allows more size values it less. */
struct uc_objective uc_objective_for(double weight, const struct uc_settings *settings) {
  double usual = uc_schema[UC_MAX_SIZE].default_value;
  return (struct uc_objective){weight, usual / fmax(usual, uc_value(settings, UC_MAX_SIZE, 0)) /
                                           BYTES_PER_FUNCTION};
}

struct uc_objective uc_objective_at(struct uc_loop_facts *facts,
                                    const struct uc_settings *settings) {
  struct uc_objective objective = uc_objective_for(uc_weight_of(facts), settings);
  objective.byte_price /= fmax(1, fmin(facts->tree->size, LARGEST_FUNCTION) / USUAL_FUNCTION);
  return objective;
}

static double assured_speedup(const struct uc_candidate *candidate) {
  if (candidate->evidence == UC_MODELLED)
    return candidate->gain.speedup;
  if (candidate->evidence == UC_GUARDED)
    return candidate->gain.speedup / GUARDED_MARGIN;
  double novelty = fmin(1, fabs((double)candidate->gain.growth) / WHOLLY_NEW_BYTES);
  return candidate->gain.speedup / (CLEAR_GAIN * (1 + MODEL_ERROR * novelty));
}

double uc_value_of(const struct uc_objective *objective, const struct uc_candidate *candidate) {
  if (candidate->evidence == UC_REQUESTED)
    return INFINITY;
  double saved = -log(1 - objective->weight * (1 - 1 / assured_speedup(candidate)));
  /* A guess that a loop matters little is no ground to slow it down. */
  double price = objective->byte_price / (candidate->evidence == UC_GUARDED ? GUARDED_ODDS : 1);
  return saved < 0 ? saved : saved - price * candidate->gain.growth;
}

bool uc_is_better(const struct uc_objective *objective, const struct uc_candidate *candidate,
                  const struct uc_candidate *than) {
  double noise = than->plan ? objective->weight * log(TIE) : 0;
  return candidate->value > than->value + noise;
}
