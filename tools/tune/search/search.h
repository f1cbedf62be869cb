/* Tries candidates until the present stage ends or none is left. */
#ifndef UCLANG_TOOLS_TUNE_SEARCH_SEARCH_H
#define UCLANG_TOOLS_TUNE_SEARCH_SEARCH_H

#include "tools/tune/core/tuner.h"

/* Once there is a gain, it leaves time to confirm that. */
void uc_search(struct uc_tuner *tuner);

#endif
