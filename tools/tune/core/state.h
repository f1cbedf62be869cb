/* The measurements on disk, from which a later run goes on. */
#ifndef UCLANG_TOOLS_TUNE_CORE_STATE_H
#define UCLANG_TOOLS_TUNE_CORE_STATE_H

#include "tools/tune/core/tuner.h"

/* Creates and locks the directory of --state, with an empty scratch directory in it. Returns what
 * an earlier run left there, or NULL. */
json_t *uc_open_state(struct uc_tuner *tuner);

/* Takes over the groups and trials of `state` if it has the tuner's identity. */
bool uc_resume(struct uc_tuner *tuner, json_t *state);

void uc_save_state(const struct uc_tuner *tuner);

#endif
