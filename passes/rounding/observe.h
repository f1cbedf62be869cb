/* Finds out what clang does with a function's open operations, by watching it optimize a copy. */
#ifndef UCLANG_PASSES_ROUNDING_OBSERVE_H
#define UCLANG_PASSES_ROUNDING_OBSERVE_H

#include "passes/bridge.h"

/* Whether pinning can give each operation the bits that clang, from `point` on, gives it. If so,
 * the loops whose sums clang vectorizes get UC_HINT_ROUNDED_PRODUCTS. Without `may_fold`, only the
 * sums are in question. */
bool uc_observe_clang(struct uc_function *function, enum uc_point point, bool may_fold);

#endif
