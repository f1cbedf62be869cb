#ifndef UCLANG_PASSES_LLVM_EXTRACT_H
#define UCLANG_PASSES_LLVM_EXTRACT_H

#include "passes/llvm/context.h"

namespace uclang {

// A module whose one defined function runs a loop nest once.
struct Extract {
  std::unique_ptr<llvm::Module> module;
  // For each block of the original nest, the index of its copy in that function.
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> blockIndex;
};

// The section of the tables that an extract carries along only to have them folded.
constexpr const char *tableSection = ".tables";

// A null nest stands for the whole function. Without a module if it has control flow that cannot
// stand alone, such as an invoke.
Extract extractNest(FunctionContext &in, llvm::Loop *nest);

} // namespace uclang
#endif
