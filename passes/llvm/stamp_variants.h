// Under `inlined_into` rules, a loop's settings depend on the function that it ends up in. Its site
// then lists variants, and its hints stay as written, until inlining is over:
//
//   site      !{!"uclang.site", ..., settings, !{variant, ...}}
//   variant   !{i32 index in !uclang.functions, site, i32 edits to the hints, i32 interleave}
//
// The last variant is for all other functions. A site that was chosen keeps an empty list.
#ifndef UCLANG_PASSES_LLVM_STAMP_VARIANTS_H
#define UCLANG_PASSES_LLVM_STAMP_VARIANTS_H

#include "passes/llvm/stamp_format.h"
#include "passes/requests/precedence.h"
#include <llvm/ADT/DenseMap.h>
#include <string>
#include <vector>

namespace uclang {

// A function that some `inlined_into` names.
struct Destination {
  const llvm::Function *function;
  std::vector<std::string> names;
  unsigned index; // In !uclang.functions.
};

bool mayBeInlined(const llvm::Function &function);

// For each function, the destinations in which its code may end up, itself included.
llvm::DenseMap<const llvm::Function *, llvm::SmallVector<const Destination *, 1>>
reachableDestinations(const llvm::Module &module, llvm::ArrayRef<Destination> destinations);

llvm::MDNode *encodeVariant(unsigned index, llvm::MDNode &site, const uc_resolution &resolution);
llvm::MDNode *withVariants(const llvm::MDNode &site, llvm::ArrayRef<llvm::Metadata *> variants);
// Whether the site has variants, or was chosen from among some.
bool dependsOnInlining(const llvm::MDNode &site);

} // namespace uclang
#endif
