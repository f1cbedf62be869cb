/* Charges samples to source loops. */
#ifndef UCLANG_TOOLS_TUNE_HEAT_H
#define UCLANG_TOOLS_TUNE_HEAT_H

#include "tools/tune/workload.h"

/* Time in one loop whose function is inlined into another loop. */
struct uc_call {
  size_t inner, outer;
  double share;
};

struct uc_calls {
  struct uc_call *at;
  size_t count;
};

/* Adds to the share of each loop. Returns how many samples have a source line. */
size_t uc_take_heat(struct uc_tuner *tuner, const struct uc_observations *seen,
                    struct uc_calls *calls);

#endif
