// The code generator learns how often blocks run from branch weights alone. These give a trial the
// weights that make its variants comparable.
#ifndef UCLANG_PASSES_LLVM_WEIGHTS_H
#define UCLANG_PASSES_LLVM_WEIGHTS_H

#include "passes/llvm/context.h"

namespace uclang {

void weighExits(llvm::Loop &loop, unsigned trips);

// After optimizing: weighs loops of constant length, and the vectorizer's bets.
void weighBranches(uc_function *function);

} // namespace uclang
#endif
