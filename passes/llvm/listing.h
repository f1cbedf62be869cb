#ifndef UCLANG_PASSES_LLVM_LISTING_H
#define UCLANG_PASSES_LLVM_LISTING_H

#include "passes/cost/machine.h"
#include "passes/llvm/context.h"

namespace uclang {

// Runs the target's code generator on a module of one function, and describes the result in `code`.
bool listMachineCode(llvm::TargetMachine &machine, llvm::Module &module, uc_pool *pool,
                     uc_machine_code &code);

} // namespace uclang
#endif
