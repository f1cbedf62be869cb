/* Copies of a nest for the usual trip counts of one of its loops. */
#ifndef UCLANG_PASSES_TRANSFORM_COPIES_TRIPS_H
#define UCLANG_PASSES_TRANSFORM_COPIES_TRIPS_H

#include "passes/bridge.h"

/* Whether the policy lists trip counts for the loop, and the time to copy it is still to come. */
bool uc_awaits_copies(struct uc_loop *loop);

#endif
