/* Finds the trip counts that the hot loops usually have. */
#ifndef UCLANG_TOOLS_TUNE_HOTSPOTS_TRIP_COUNTS_H
#define UCLANG_TOOLS_TUNE_HOTSPOTS_TRIP_COUNTS_H

#include "tools/tune/core/tuner.h"

/* Takes one build and one run, if some hot loop's count is not a constant and the present stage has
 * room. Fills in the loops' usual trip counts. */
void uc_find_usual_trips(struct uc_tuner *tuner);

#endif
