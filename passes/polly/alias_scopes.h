// An alias scope holds from one execution of its declaration to the next, or without a declaration
// throughout the function. Polly neither reads nor writes declarations.
#ifndef UCLANG_PASSES_POLLY_ALIAS_SCOPES_H
#define UCLANG_PASSES_POLLY_ALIAS_SCOPES_H

#include <llvm/Analysis/RegionInfo.h>
#include <llvm/IR/Metadata.h>

namespace uclang {

// Inlining a function with restrict parameters leaves declarations, which Polly takes for calls.
// While this lives the region has none, and no access is in their scopes.
class HiddenScopes {
public:
  explicit HiddenScopes(llvm::Region &region);
  HiddenScopes(const HiddenScopes &) = delete;
  ~HiddenScopes();

  // Gives them up for good, as must be done once the region has changed.
  void discard();

private:
  struct Declaration {
    llvm::Instruction *call, *next;
  };
  llvm::SmallVector<Declaration> declarations;
  llvm::SmallVector<std::pair<llvm::Instruction *, llvm::AAMDNodes>> promises;
};

// Declares the scopes of the new code at its start. Polly's run-time checks hold for one execution
// only: by the next, a loop around the nest may have swapped the arrays.
void declarePollyScopes(llvm::BasicBlock &start, llvm::DominatorTree &dominators);

} // namespace uclang
#endif
