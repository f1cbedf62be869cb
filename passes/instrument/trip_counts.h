/* Makes loops count their iterations for uclang-tune; see policy/tuning.h. */
#ifndef UCLANG_PASSES_INSTRUMENT_TRIP_COUNTS_H
#define UCLANG_PASSES_INSTRUMENT_TRIP_COUNTS_H

#include "passes/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Does nothing outside the tuner's instrumented build. */
void uc_instrument_trip_counts(struct uc_function *function);

#ifdef __cplusplus
}
#endif

#endif
