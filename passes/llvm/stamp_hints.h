// LLVM's own hints among a loop's properties, which alone reach the vectorizer and a linker.
#ifndef UCLANG_PASSES_LLVM_STAMP_HINTS_H
#define UCLANG_PASSES_LLVM_STAMP_HINTS_H

#include "passes/llvm/stamp_format.h"
#include "passes/requests/precedence.h"

namespace uclang {

// Those of a loop at `file` and `line`. With `offByDefault`, one against unrolling is not the
// user's.
uc_hints hintsOf(Properties properties, const char *file, unsigned line, bool offByDefault);

// Makes them agree with the resolution.
void editHints(llvm::LLVMContext &context, Properties &properties, const uc_resolution &resolution);

} // namespace uclang
#endif
