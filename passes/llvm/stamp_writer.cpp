// Writes each loop's site into its ID, and makes LLVM's own properties there agree with it, since
// only those reach a linker.
#include "passes/llvm/stamp_writer.h"
#include "passes/llvm/stamp_hints.h"
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace uclang {
namespace {

uc_site siteAt(const Place &place, unsigned id, const uc_settings &settings) {
  return {id,
          place.names.front().c_str(),
          place.position.empty() ? nullptr : place.position.c_str(),
          place.file.c_str(),
          place.line,
          place.column,
          0,
          settings};
}

} // namespace

Properties propertiesAt(const Latches &latches) {
  return propertiesOf(latches.empty() ? nullptr
                                      : latches.front()->getMetadata(LLVMContext::MD_loop));
}

void setProperties(const Latches &latches, const Properties &properties) {
  MDNode *id = makeLoopID(latches.front()->getContext(), properties);
  for (Instruction *latch : latches)
    latch->setMetadata(LLVMContext::MD_loop, id);
}

StampWriter::StampWriter(Module &module, const uc_policy &policy) : module(module), policy(policy) {
  module.getOrInsertNamedMetadata(loopSitesName);
}

void StampWriter::finish() {
  sort(starts, [](const MDNode *a, const MDNode *b) {
    return startOf(a)->getLine() < startOf(b)->getLine();
  });
  for (MDNode *entry : starts)
    module.getOrInsertNamedMetadata(startsName)->addOperand(entry);
}

void StampWriter::stampFunction(Function &function, const Place &place, SourcesIn sourcesIn) {
  const uc_hints none{};
  const uc_sources sources = sourcesIn(place.names);
  const uc_settings settings = uc_resolve(&sources, &none).settings;
  NamedMDNode *list = module.getOrInsertNamedMetadata(functionSitesName);
  if (isDestination(policy, place))
    destinations.push_back({&function, place.names, list->getNumOperands()});
  function.addFnAttr(functionSiteAttribute, std::to_string(list->getNumOperands()));
  list->addOperand(encodeSite(module.getContext(), siteAt(place, 0, settings)));
  functionSettings[&function] = encodeSettings(module.getContext(), settings);
}

void StampWriter::findExposedFunctions() {
  const bool allAlike = all_equal(to_vector(make_second_range(functionSettings)));
  if (allAlike)
    return;
  DenseMap<const Function *, SmallVector<const Function *, 4>> callees;
  SmallVector<const Function *> work;
  for (const auto &[function, settings] : functionSettings) {
    if (function->hasFnAttribute(Attribute::NoInline))
      continue;
    for (const Use &use : function->uses()) {
      const auto *call = dyn_cast<CallBase>(use.getUser());
      if (call && call->isCallee(&use) && functionSettings.lookup(call->getFunction()) == settings)
        callees[call->getFunction()].push_back(function);
      else
        work.push_back(function);
    }
  }
  while (!work.empty())
    if (const Function *function = work.pop_back_val(); exposed.insert(function).second)
      work.append(callees.lookup(function));
}

// Whether a loop with no stamp gets `settings` from whichever function it ends up in.
bool StampWriter::fallsBackRightly(const Function &function, const uc_settings &settings) {
  if (!std::exchange(exposedAreKnown, true))
    findExposedFunctions();
  return !exposed.contains(&function) &&
         functionSettings.lookup(&function) == encodeSettings(module.getContext(), settings);
}

ArrayRef<const Destination *> StampWriter::destinationsOf(const Latches &latches) {
  if (reachable.empty())
    reachable = reachableDestinations(module, destinations);
  const auto found = reachable.find(latches.empty() ? nullptr : latches.front()->getFunction());
  return found == reachable.end() ? ArrayRef<const Destination *>() : found->second;
}

void StampWriter::stampLoop(const Latches &latches, const Place &place, SourcesIn sourcesIn,
                            bool offByDefault) {
  LLVMContext &context = module.getContext();
  const uc_hints hints =
      hintsOf(propertiesAt(latches), place.file.c_str(), place.line, offByDefault);
  NamedMDNode *sites = module.getNamedMetadata(loopSitesName);
  const unsigned id = place.position.empty() ? 0 : sites->getNumOperands() + 1;
  const auto resolveIn = [&](DestinationNames destination) {
    const uc_sources sources = sourcesIn(destination);
    const uc_resolution resolution = uc_resolve(&sources, &hints);
    return std::pair(resolution, encodeSite(context, siteAt(place, id, resolution.settings)));
  };

  const bool stays = !latches.empty() && !mayBeInlined(*latches.front()->getFunction());
  auto [resolution, site] = resolveIn(stays ? DestinationNames(place.names) : DestinationNames());
  MDNode *const usual = encodeVariant(0, *site, resolution);
  Properties variants;
  for (const Destination *destination : destinationsOf(latches))
    if (const auto [there, siteThere] = resolveIn(destination->names);
        encodeVariant(0, *siteThere, there) != usual)
      variants.push_back(encodeVariant(destination->index, *siteThere, there));
  if (!variants.empty()) {
    variants.push_back(usual);
    site = withVariants(*site, variants);
    resolution = {};
  }
  // A listed loop that is never met again counts as removed, so one that cannot be known is left
  // out.
  const bool isKnowable = latches.empty() || rewriteID(latches, hints, resolution, site, id);
  if (id && isKnowable)
    sites->addOperand(site);
}

// Returns whether the ID leads to the site.
bool StampWriter::rewriteID(const Latches &latches, const uc_hints &hints,
                            const uc_resolution &resolution, MDNode *site, unsigned id) {
  LLVMContext &context = module.getContext();
  Properties properties = propertiesAt(latches);
  editHints(context, properties, resolution);
  const bool takesStamp = !onlyLocations(properties) || hints.unroll != UC_HINT_NONE ||
                          dependsOnInlining(*site) ||
                          !fallsBackRightly(*latches.front()->getFunction(), resolution.settings);
  if (takesStamp)
    editProperties(properties, [&](Properties &list) { list.push_back(site); });
  const bool leadsToSite = takesStamp || addSiteLocation(properties, id);
  if (leadsToSite && !takesStamp)
    starts.push_back(MDNode::get(context, {properties.front(), site}));
  setProperties(latches, properties);
  return leadsToSite;
}

} // namespace uclang
