// Some passes drop a loop's ID when they rewrite its branch back, as for a `break` that leaves the
// scope of a variable. The ID is noted before each such pass, and the stamp put back afterwards.
#include "passes/llvm/stamp.h"
#include "passes/llvm/stamp_variants.h"
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/IR/ValueHandle.h>

using namespace llvm;

namespace uclang {
namespace {

struct NotedLoop {
  WeakTrackingVH header;
  MDNode *id;
};

bool dropsIDs(StringRef pass) {
  return pass == "SimplifyCFGPass" || pass == "JumpThreadingPass" || pass == "SCCPPass";
}

bool dropsLocations(StringRef pass) { return pass == "LoopVectorizePass"; }

Function *endangeredBy(StringRef pass, const Any &unit) {
  const auto *const *function = any_cast<const Function *>(&unit);
  if (!function || !(dropsIDs(pass) || dropsLocations(pass)) ||
      !(*function)->getParent()->getNamedMetadata(loopSitesName))
    return nullptr;
  return const_cast<Function *>(*function);
}

MDNode *idOn(const BasicBlock &block) {
  return block.getTerminator()->getMetadata(LLVMContext::MD_loop);
}

// Each from a latch to its header.
using Edges = SmallVector<std::pair<const BasicBlock *, const BasicBlock *>>;

Edges edgesBackIn(const Function &function) {
  Edges edges;
  FindFunctionBackedges(function, edges);
  return edges;
}

// A branch may close an outer loop as well as its own.
bool ownsID(const Edges::value_type &edge, const Edges &edges) {
  return idOn(*edge.first) &&
         (edge.first == edge.second || count(make_first_range(edges), edge.first) == 1);
}

std::vector<NotedLoop> loopsOf(const Function &function) {
  std::vector<NotedLoop> loops;
  const Edges edges = any_of(function, idOn) ? edgesBackIn(function) : Edges();
  for (const auto &edge : edges)
    if (ownsID(edge, edges))
      loops.push_back({const_cast<BasicBlock *>(edge.second), idOn(*edge.first)});
  return loops;
}

// Whether a loop without a stamp gets the site's settings wherever the function's code may end up.
bool fallsBackRightly(const Function &function, const MDNode &site) {
  const auto isAlike = [&](const MDNode *other) {
    return other && settingsIn(*other) == settingsIn(site);
  };
  const NamedMDNode *all = function.getParent()->getNamedMetadata(functionSitesName);
  return !dependsOnInlining(site) && isAlike(functionSite(function)) &&
         (!mayBeInlined(function) || all_of(all->operands(), isAlike));
}

// Any property would make the code differ from clang's, so where the settings are safe only the
// locations come back, for the sake of remarks.
MDNode *replacementFor(MDNode *id, const Function &function) {
  const MDNode *site = ownSite(id, *function.getParent()->getNamedMetadata(loopSitesName));
  if (!site)
    return nullptr;
  Properties locations = propertiesOf(id);
  if (onlyLocations(locations) || !fallsBackRightly(function, *site))
    return id;
  erase_if(locations, [](Metadata *each) { return !isa_and_nonnull<DILocation>(each); });
  const bool leadsToSite =
      locations.size() == siteLocationIndex || addSiteLocation(locations, idIn(*site));
  return leadsToSite ? makeLoopID(id->getContext(), locations) : nullptr;
}

// Every latch needs the ID, since LLVM may later make a loop of each.
void restore(Function &function, const std::vector<NotedLoop> &noted) {
  const Edges edges = edgesBackIn(function);
  for (const auto &bare : edges) {
    const BasicBlock *latch = bare.first, *header = bare.second;
    if (idOn(*latch))
      continue;
    const auto lost = find_if(noted, [&](const NotedLoop &loop) { return loop.header == header; });
    if (lost == noted.end())
      continue;
    const auto *other = find_if(
        edges, [&](const auto &edge) { return edge.second == header && ownsID(edge, edges); });
    MDNode *id = replacementFor(other == edges.end() ? lost->id : idOn(*other->first), function);
    // Of latches that disagree, LLVM would believe any.
    if (other == edges.end() || id == idOn(*other->first))
      const_cast<BasicBlock *>(latch)->getTerminator()->setMetadata(LLVMContext::MD_loop, id);
  }
}

// The vectorizer gives its loops the original's properties, but not its locations. So an ID of
// nothing but locations holds the site while it runs, and gives it up if it has gained no other.
void lendStamps(Function &function) {
  const NamedMDNode &sites = *function.getParent()->getNamedMetadata(loopSitesName);
  replaceLoopIDs(function, [&](MDNode *id) {
    Properties properties = propertiesOf(id);
    const MDNode *site = ownSite(id, sites);
    if (!site || !onlyLocations(properties))
      return id;
    properties.push_back(const_cast<MDNode *>(site));
    return makeLoopID(id->getContext(), properties);
  });
}

void reclaimStamps(Function &function) {
  replaceLoopIDs(function, [](MDNode *id) {
    Properties properties = propertiesOf(id);
    if (properties.size() != siteLocationIndex + 1 ||
        !onlyLocations(ArrayRef(properties).drop_back()) || !isSite(properties.pop_back_val()))
      return id;
    return makeLoopID(id->getContext(), properties);
  });
}

} // namespace

void keepStamps(PassInstrumentationCallbacks &instrumentation) {
  auto noted = std::make_shared<std::vector<NotedLoop>>();
  instrumentation.registerBeforeNonSkippedPassCallback([noted](StringRef pass, const Any &unit) {
    Function *function = endangeredBy(pass, unit);
    if (function && dropsIDs(pass))
      *noted = loopsOf(*function);
    else if (function)
      lendStamps(*function);
  });
  instrumentation.registerAfterPassCallback(
      [noted](StringRef pass, const Any &unit, const PreservedAnalyses &preserved) {
        Function *function = endangeredBy(pass, unit);
        if (function && dropsLocations(pass))
          reclaimStamps(*function);
        else if (function && !noted->empty() && !preserved.areAllPreserved())
          restore(*function, *noted);
      });
}

} // namespace uclang
