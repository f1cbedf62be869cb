/* Tells how a compiler cache that started this run will identify the compile. */
#ifndef UCLANG_DRIVER_CACHES_H
#define UCLANG_DRIVER_CACHES_H

#include "driver/invocation.h"

/* Whether ccache or sccache runs the preprocessor to hash its output. */
bool uc_preprocesses_for_cache(const struct uc_invocation *invocation);

/* ccache never runs the preprocessor on preprocessed input, nor in its depend mode, and so would
 * store a result under a key without the policy. If it finds an output missing it stores nothing,
 * and runs the command once more without itself. */
enum uc_omission { UC_OMIT_NOTHING, UC_OMIT_OBJECT, UC_OMIT_DEPFILE };

enum uc_omission uc_omission_for_ccache(const struct uc_invocation *invocation);

#endif
