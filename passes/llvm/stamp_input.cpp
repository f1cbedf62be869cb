// Matches places against the policy, and finds them in modules that the front end has not seen.
#include "passes/llvm/stamp.h"
#include "passes/llvm/stamp_format.h"
#include "passes/llvm/stamp_writer.h"
#include "policy/names.h"
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/TargetParser/Triple.h>

using namespace llvm;

namespace uclang {
namespace {

using BlockOrder = DenseMap<const BasicBlock *, unsigned>;

void collectLoops(std::vector<Loop *> siblings, const std::string &prefix, const BlockOrder &order,
                  std::vector<NaturalLoop> &found) {
  sort(siblings, [&](const Loop *a, const Loop *b) {
    return order.lookup(a->getHeader()) < order.lookup(b->getHeader());
  });
  unsigned number = 0;
  for (const Loop *loop : siblings) {
    const std::string position = prefix + std::to_string(++number);
    SmallVector<BasicBlock *> blocks;
    loop->getLoopLatches(blocks);
    Latches latches;
    for (BasicBlock *block : blocks)
      latches.push_back(block->getTerminator());
    found.push_back({latches, position, locationOf(*loop)});
    collectLoops(loop->getSubLoops(), position + ".", order, found);
  }
}

std::vector<std::string> namesOf(const Function &function) {
  const std::string symbol = GlobalValue::dropLLVMManglingEscape(function.getName()).str();
  ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(symbol.c_str()) || !demangler.isFunction())
    return {symbol};
  const std::unique_ptr<char, decltype(&free)> name(demangler.getFunctionName(nullptr, nullptr),
                                                    free);
  const std::string withArguments = name.get();
  uc_strip_template_arguments(name.get());
  return {name.get(), withArguments, symbol};
}

Place placeOf(const Function &function) {
  const auto attribute = [&](StringRef name) {
    return function.getFnAttribute(name).getValueAsString().str();
  };
  return {namesOf(function), "", function.getParent()->getModuleIdentifier(),
          uc_cpu_name(attribute("target-cpu").c_str(), attribute("target-features").c_str()).at};
}

Place placeOf(const NaturalLoop &loop, Place function) {
  function.position = loop.position;
  if (loop.start) {
    function.line = loop.start->getLine();
    function.column = loop.start->getColumn();
  }
  return function;
}

// A diagnostic from a pass cannot name a place outside the module, so the fault is printed here.
void printFault(void * /*context*/, const char *file, unsigned line, const char *message) {
  errs() << file << (line ? ":" + std::to_string(line) : "") << ": error: " << message << '\n';
}

std::string tripleOf(const Module &module) { return Triple(module.getTargetTriple()).str(); }

void listModule(Module &module) {
  std::vector<Place> places;
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    const Place place = placeOf(function);
    places.push_back(place);
    for (const NaturalLoop &loop : naturalLoops(function))
      places.push_back(placeOf(loop, place));
  }
  if (const std::string failure = listPlaces(places, tripleOf(module)); !failure.empty())
    module.getContext().emitError(failure);
}

void stampModule(Module &module, uc_policy &policy) {
  const std::string triple = tripleOf(module);
  const auto sourcesAt = [&](const Place &place) {
    return [&, place](DestinationNames destination) {
      return matchPolicy(policy, place, destination, triple);
    };
  };
  StampWriter writer(module, policy);
  std::vector<std::pair<Function *, Place>> functions;
  for (Function &function : module)
    if (!function.isDeclaration())
      functions.emplace_back(&function, placeOf(function));
  for (const auto &[function, place] : functions)
    writer.stampFunction(*function, place, sourcesAt(place));
  for (const auto &[function, functionPlace] : functions)
    for (const NaturalLoop &loop : naturalLoops(*function)) {
      Place place = placeOf(loop, functionPlace);
      const auto sources = sourcesAt(place);
      // Rules name the input, whether or not it has debug information. Remarks name the source.
      if (loop.start)
        place.file = pathOf(*loop.start);
      writer.stampLoop(loop.latches, place, sources, false);
    }
  writer.finish();
}

SmallVector<const char *> cStrings(ArrayRef<std::string> strings) {
  return to_vector(map_range(strings, [](const std::string &each) { return each.c_str(); }));
}

// Such a loop may draw a warning, which has to name it.
bool asksForUnrolling(const BasicBlock &block) {
  Properties properties = propertiesOf(block.getTerminator()->getMetadata(LLVMContext::MD_loop));
  bool asks = false;
  editProperties(properties, [&](const Properties &list) {
    asks |= any_of(list, [](const Metadata *property) {
      const StringRef name = propertyName(property);
      return name.starts_with("llvm.loop.unroll.") && !name.ends_with(".disable");
    });
  });
  return asks;
}

} // namespace

std::vector<NaturalLoop> naturalLoops(Function &function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  std::vector<NaturalLoop> found;
  if (loops.empty())
    return found;
  BlockOrder order;
  for (const BasicBlock &block : function)
    order.try_emplace(&block, order.size());
  collectLoops(loops.getTopLevelLoops(), "", order, found);
  return found;
}

uc_sources matchPolicy(uc_policy &policy, const Place &place, DestinationNames destination,
                       const std::string &triple, uc_sources sources) {
  const auto names = cStrings(place.names), destinationNames = cStrings(destination);
  const bool isLoop = !place.position.empty();
  const uc_place selected = {place.file.c_str(),
                             names.data(),
                             names.size(),
                             isLoop ? place.position.c_str() : nullptr,
                             isLoop ? place.line : 0,
                             triple.c_str(),
                             place.cpu.c_str(),
                             destinationNames.data(),
                             destinationNames.size()};
  uc_policy_match(&policy, &selected, &sources.policy, &sources.overriding);
  return sources;
}

bool isDestination(const uc_policy &policy, const Place &function) {
  const auto names = cStrings(function.names);
  return uc_policy_names_destination(&policy, names.data(), names.size());
}

const char *loopListFile() {
  const char *file = getenv("UCLANG_LIST_LOOPS");
  return file && *file ? file : nullptr;
}

std::string listPlaces(const std::vector<Place> &places, const std::string &triple) {
  std::string lines;
  raw_string_ostream text(lines);
  for (const Place &place : places) {
    const bool isLoop = !place.position.empty();
    SmallString<256> file(place.file);
    std::ignore = sys::fs::make_absolute(file);
    text << json::Value(json::Object{{"file", file},
                                     {"line", isLoop ? place.line : 0},
                                     {"position", isLoop ? json::Value(place.position) : nullptr},
                                     {"triple", triple},
                                     {"cpu", place.cpu},
                                     {"names", place.names}})
         << '\n';
  }
  std::error_code error;
  raw_fd_ostream out(loopListFile(), error, sys::fs::OF_Append);
  if (!error) {
    out.SetUnbuffered(); // One write, so that parallel compiles do not mix their lines.
    out << lines;
    error = out.error();
    out.clear_error();
  }
  return error ? std::string("cannot append to ") + loopListFile() + ": " + error.message() : "";
}

bool stampFromPolicy(Module &module, bool always) {
  if (module.getNamedMetadata(loopSitesName))
    return false;
  const std::string &input = module.getModuleIdentifier();
  const bool isPiped = input == "-" || input == "<stdin>";
  const Policy policy(uc_policy_load(isPiped ? nullptr : input.c_str(), printFault, nullptr));
  if (!policy) {
    module.getContext().emitError("cannot use the policy for " + input);
    return false;
  }
  for (size_t i = 0; const char *warning = uc_policy_warning(policy.get(), i); i++)
    errs() << "warning: " << warning << '\n';
  if (loopListFile())
    listModule(module);
  if (!always && !uc_policy_file(policy.get(), 0) &&
      none_of(module, [](const Function &function) { return any_of(function, asksForUnrolling); }))
    return false;
  stampModule(module, *policy);
  return true;
}

} // namespace uclang
