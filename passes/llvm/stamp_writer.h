// Puts stamps on a module, for the front end and for inputs that are IR already.
#ifndef UCLANG_PASSES_LLVM_STAMP_WRITER_H
#define UCLANG_PASSES_LLVM_STAMP_WRITER_H

#include "passes/llvm/stamp_variants.h"
#include "passes/requests/precedence.h"
#include "policy/policy.h"
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>
#include <memory>
#include <string>
#include <vector>

namespace llvm {
class DILocation;
class Function;
class Instruction;
class Module;
} // namespace llvm

namespace uclang {

struct PolicyDeleter {
  void operator()(uc_policy *policy) const { uc_policy_free(policy); }
};
using Policy = std::unique_ptr<uc_policy, PolicyDeleter>;

// Where a loop or a function is written.
struct Place {
  std::vector<std::string> names; // Of the function. Its site shows the first.
  std::string position;           // Empty for the function itself.
  std::string file;
  std::string cpu; // That it is compiled for.
  unsigned line = 0, column = 0;
};

// Every spelling of the function in which a loop ends up. Empty for one that no rule names.
using DestinationNames = llvm::ArrayRef<std::string>;
// All that is said of one loop or function, given where it ends up.
using SourcesIn = llvm::function_ref<uc_sources(DestinationNames)>;

// Adds to `sources` what the policy says of `place`.
uc_sources matchPolicy(uc_policy &policy, const Place &place, DestinationNames destination,
                       const std::string &triple, uc_sources sources = {});
bool isDestination(const uc_policy &policy, const Place &function);

// The file that UCLANG_LIST_LOOPS names, or null.
const char *loopListFile();
// Appends one line of JSON for each place to that file. Returns the cause of a failure, else "".
std::string listPlaces(const std::vector<Place> &places, const std::string &triple);

// The branches that close one loop and carry its ID.
using Latches = llvm::SmallVector<llvm::Instruction *, 2>;

Properties propertiesAt(const Latches &latches);
void setProperties(const Latches &latches, const Properties &properties);

struct NaturalLoop {
  Latches latches;
  std::string position;
  const llvm::DILocation *start; // Null without debug information.
};

// The loops of `function`, each before those inside it, and otherwise in the order of its blocks.
std::vector<NaturalLoop> naturalLoops(llvm::Function &function);

// Takes every function first, and then the loops in source order.
class StampWriter {
public:
  StampWriter(llvm::Module &module, const uc_policy &policy);

  void stampFunction(llvm::Function &function, const Place &place, SourcesIn sourcesIn);

  // A place with no position gives the loop its function's site, as for a loop made of gotos. A
  // loop with no latches is only listed. `offByDefault` says that a hint against unrolling is not
  // the user's.
  void stampLoop(const Latches &latches, const Place &place, SourcesIn sourcesIn,
                 bool offByDefault);

  void finish();

private:
  bool rewriteID(const Latches &latches, const uc_hints &hints, const uc_resolution &resolution,
                 llvm::MDNode *site, unsigned id);
  llvm::ArrayRef<const Destination *> destinationsOf(const Latches &latches);
  void findExposedFunctions();
  bool fallsBackRightly(const llvm::Function &function, const uc_settings &settings);

  llvm::Module &module;
  const uc_policy &policy;
  std::vector<Destination> destinations;
  llvm::DenseMap<const llvm::Function *, llvm::SmallVector<const Destination *, 1>> reachable;
  llvm::DenseMap<const llvm::Function *, const llvm::MDNode *> functionSettings;
  // Those that may be inlined into a function with other settings.
  llvm::DenseSet<const llvm::Function *> exposed;
  bool exposedAreKnown = false;
  std::vector<llvm::MDNode *> starts;
};

} // namespace uclang
#endif
