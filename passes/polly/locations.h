// Polly leaves most of the code that it generates without a source location, so profilers and
// debuggers would take it for that of the function into which the nest was inlined.
#ifndef UCLANG_PASSES_POLLY_LOCATIONS_H
#define UCLANG_PASSES_POLLY_LOCATIONS_H

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>

namespace uclang {

// Gives its memory accesses, from `start` on, the location of `nest`. Branches stay without one, as
// a loop that has no ID is known by theirs.
inline void locateGeneratedCode(llvm::BasicBlock &start, llvm::DominatorTree &dominators,
                                const llvm::DebugLoc &nest) {
  if (!nest || nest->getInlinedAtScope()->getSubprogram() != start.getParent()->getSubprogram())
    return;
  llvm::SmallVector<llvm::BasicBlock *> blocks;
  dominators.getDescendants(&start, blocks);
  for (llvm::BasicBlock *block : blocks)
    for (llvm::Instruction &each : *block)
      if (!each.getDebugLoc() && each.mayReadOrWriteMemory())
        each.setDebugLoc(nest);
}

} // namespace uclang

#endif
