// Sites travel through the optimizer as metadata on each loop, so they follow it into every caller.
// Their strings belong to the LLVMContext.
#ifndef UCLANG_PASSES_LLVM_STAMP_H
#define UCLANG_PASSES_LLVM_STAMP_H

#include "passes/site.h"
#include <vector>

namespace llvm {
class DILocation;
class Function;
class Loop;
class Module;
class PassInstrumentationCallbacks;
} // namespace llvm

namespace uclang {

// The loop's own site, else that of the function it now stands in, else an all-zero one.
uc_site siteOf(const llvm::Loop &loop);

// Where debug information places the loop, or null; and the path of that place's file.
const llvm::DILocation *locationOf(const llvm::Loop &loop);
const char *pathOf(const llvm::DILocation &location);

// One site for each source loop that the module had when it was stamped, in source order.
std::vector<uc_site> sitesOf(const llvm::Module &module);

// The sites of loops and of functions at which the key is set.
std::vector<uc_site> sitesSetting(const llvm::Module &module, uc_key key);

// The sites whose branches back are still in the function, even if they close no natural loop.
std::vector<uc_site> sitesLeftIn(const llvm::Function &function);

// Stamps a module that the front end has not seen, such as a .ll or .bc input, from its policy.
// Without a policy it does so only if `always`, or if a hint asks for unrolling. Returns whether it
// changed the module.
bool stampFromPolicy(llvm::Module &module, bool always);

// Whether the loop's settings are open until it is known which function it ends up in.
bool awaitsInlining(const llvm::Loop &loop);
// Gives such loops their settings, once inlining is over. Returns whether there were any.
bool chooseVariants(llvm::Function &function);

// Puts back the stamps that LLVM's passes drop.
void keepStamps(llvm::PassInstrumentationCallbacks &instrumentation);

// Removes every trace of the stamps, leaving LLVM's own loop metadata.
bool removeStamps(llvm::Module &module);

} // namespace uclang
#endif
