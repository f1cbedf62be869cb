#ifndef UCLANG_PASSES_LLVM_EXTRACT_H
#define UCLANG_PASSES_LLVM_EXTRACT_H

#include "passes/llvm/context.h"
#include "passes/llvm/tables.h"

namespace uclang {

// A module whose one defined function runs a loop nest once. It has none of the user's names but
// those of library functions, so equal nests make equal modules.
struct Extract {
  std::unique_ptr<llvm::Module> module;
  // For each block of the original nest, the index of its copy in that function.
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> blockIndex;
  // The imported contents of the module's constants that have none, in their order.
  llvm::SmallVector<llvm::Constant *> tables;
};

constexpr llvm::StringLiteral extractName = "uclang.nest";

// A null nest stands for the whole function. Without a module if the model does not know some part.
Extract extractNest(FunctionContext &in, llvm::Loop *nest, Tables &tables);

} // namespace uclang
#endif
