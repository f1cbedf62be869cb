/* Tries candidates until the present stage ends or none is left. */
#ifndef UCLANG_TOOLS_TUNE_SEARCH_H
#define UCLANG_TOOLS_TUNE_SEARCH_H

#include "tools/tune/tuner.h"

/* The stage ends `reserve` seconds early once there is a gain to confirm. */
void uc_search(struct uc_tuner *tuner, double reserve);

#endif
