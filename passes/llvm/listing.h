#ifndef UCLANG_PASSES_LLVM_LISTING_H
#define UCLANG_PASSES_LLVM_LISTING_H

#include "passes/cost/machine.h"
#include "passes/llvm/context.h"
#include <llvm/ADT/SmallString.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Support/raw_ostream.h>

namespace uclang {

// The target's code generator, set up once for any number of modules.
class CodeGenerator {
public:
  struct Output {
    uc_pool *pool;
    uc_machine_code *code;
  };

  explicit CodeGenerator(llvm::TargetMachine &machine);
  // Compiles a module of one function, and describes the result. Returns whether it could.
  bool list(llvm::Module &module, Output to);

private:
  Output output = {};
  llvm::SmallString<0> image;
  llvm::raw_svector_ostream out;
  llvm::legacy::PassManager passes;
  bool isComplete = false;
};

} // namespace uclang
#endif
