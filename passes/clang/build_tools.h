// Finds the policy of a compile, and makes it known to the tools around the compiler.
#ifndef UCLANG_PASSES_CLANG_BUILD_TOOLS_H
#define UCLANG_PASSES_CLANG_BUILD_TOOLS_H

#include "passes/llvm/stamp_writer.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace uclang {

// The policy that preprocessed input brings with it, or else that of `source`, whose files then go
// into any depfile. Null after an error, which is reported.
Policy policyFor(clang::CompilerInstance &compiler, llvm::StringRef source);

// Whether the input ends with its policy.
bool bringsPolicy(const clang::CompilerInstance &compiler);

} // namespace uclang
#endif
