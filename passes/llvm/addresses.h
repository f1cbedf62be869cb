// Tells where a machine instruction's memory operand points, from the IR that it was made of.
#ifndef UCLANG_PASSES_LLVM_ADDRESSES_H
#define UCLANG_PASSES_LLVM_ADDRESSES_H

#include "passes/cost/machine.h"
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/IR/Dominators.h>

namespace uclang {

class Addresses {
public:
  explicit Addresses(llvm::MachineFunction &function);
  // Says which of the listing's loops a machine loop's header belongs to.
  void addLoop(const llvm::MachineBasicBlock &header, size_t index);
  // Its size is 0 if the place is not known.
  uc_access describe(const llvm::MachineMemOperand &operand);

private:
  llvm::MachineFunction &function;
  llvm::TargetLibraryInfoImpl libraryFacts;
  llvm::TargetLibraryInfo library;
  llvm::AssumptionCache assumptions;
  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  llvm::ScalarEvolution evolution;
  llvm::DenseMap<const llvm::Loop *, size_t> loopIndex;
  llvm::DenseMap<const llvm::SCEV *, unsigned> bases;
};

} // namespace uclang

#endif
