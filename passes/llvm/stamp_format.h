// How stamps are written in the IR, for the code that reads and writes them.
//
//   site      !{!"uclang.site", i32 id, !"function", !"position", !"file", i32 line, i32 column,
//               settings}
//   settings  !{!{!"key", i64 value, i32 layer, i32 rank, !"file", i32 line}, ...}
//
// Where `inlined_into` rules bear on a loop, its site has one more operand: stamp_variants.h.
//
// !uclang.sites lists the loops' sites by id, and its presence marks the module as stamped.
// !uclang.functions lists the functions' own, which the attribute "uclang-site" indexes.
//
// A loop ID holds its site as one more property. LLVM treats an ID of nothing but debug locations
// as no ID, and a property would change the code; there a third location gives the id as its line.
// Such IDs are easily lost, so !uclang.starts lists !{location, site} for these loops, sorted by
// line.
#ifndef UCLANG_PASSES_LLVM_STAMP_FORMAT_H
#define UCLANG_PASSES_LLVM_STAMP_FORMAT_H

#include "passes/site.h"
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Metadata.h>

namespace uclang {

constexpr llvm::StringLiteral loopSitesName = "uclang.sites";
constexpr llvm::StringLiteral functionSitesName = "uclang.functions";
constexpr llvm::StringLiteral startsName = "uclang.starts";
constexpr llvm::StringLiteral functionSiteAttribute = "uclang-site";
// A loop ID starts with itself and the locations of the loop's two ends.
constexpr unsigned siteLocationIndex = 3;

llvm::MDNode *encodeSettings(llvm::LLVMContext &context, const uc_settings &settings);
llvm::MDNode *encodeSite(llvm::LLVMContext &context, const uc_site &site);
uc_site decodeSite(const llvm::MDNode &node);

// The operand at `index`, and the number there. Null and 0 if there is none.
const llvm::Metadata *operandAt(const llvm::MDNode &node, unsigned index);
uint64_t numberAt(const llvm::MDNode &node, unsigned index);
llvm::Metadata *encodeNumber(llvm::LLVMContext &context, uint64_t value, unsigned bits = 32);

bool isSite(const llvm::Metadata *property);
unsigned idIn(const llvm::MDNode &site);
const llvm::Metadata *settingsIn(const llvm::MDNode &site);
// The site that a loop ID leads to, or that a function has. Null if there is none.
const llvm::MDNode *ownSite(const llvm::MDNode *id, const llvm::NamedMDNode &sites);
const llvm::MDNode *functionSite(const llvm::Function &function);

// The location in an entry of !uclang.starts.
const llvm::DILocation *startOf(const llvm::MDNode *entry);

// The operands of a loop ID after the first, or of a follow-up after its name.
using Properties = llvm::SmallVector<llvm::Metadata *, 8>;

Properties propertiesOf(const llvm::MDNode *id);
// Null if there are no properties.
llvm::MDNode *makeLoopID(llvm::LLVMContext &context, const Properties &properties);
// Replaces each loop ID in the function. The latches of one loop go on sharing theirs.
void replaceLoopIDs(llvm::Function &function,
                    llvm::function_ref<llvm::MDNode *(llvm::MDNode *)> replacement);
bool onlyLocations(llvm::ArrayRef<llvm::Metadata *> properties);
// Adds the third location to those of a loop's two ends. Returns whether there were just those.
bool addSiteLocation(Properties &locations, unsigned id);
// Empty for a debug location.
llvm::StringRef propertyName(const llvm::Metadata *property);
uint64_t propertyValue(const llvm::Metadata *property);
llvm::MDNode *makeProperty(llvm::LLVMContext &context, llvm::StringRef name, unsigned value);
// A follow-up lists the properties that the loop will have after some transformation.
bool isFollowup(const llvm::Metadata *property);
// Calls `edit` on the list of each follow-up, at any depth, and then on `properties`.
void editProperties(Properties &properties, llvm::function_ref<void(Properties &)> edit);

} // namespace uclang
#endif
