// Finds the source of each function by its symbol and of each loop by its tag, takes the tags off,
// and hands all to the stamp writer.
#include "passes/clang/stamper.h"
#include "passes/clang/places.h"
#include "passes/llvm/stamp_format.h"
#include <clang/AST/ASTContext.h>
#include <clang/Basic/TargetInfo.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace uclang {
namespace {

constexpr StringLiteral tagProperty = "llvm.loop.align";

struct FoundLoop {
  Latches latches;
  const SourceLoop *source; // Null for one made of gotos, or by clang.
};

struct FoundFunction {
  Function *code;
  const SourceFunction *source;
  std::vector<FoundLoop> loops;
};

// A user's pipelining hint beside a wrapper would have been an error.
bool isOurs(StringRef name, const SourceLoop &loop) {
  return (loop.isTagged && name == tagProperty) ||
         (loop.isBareOpenMPLoop && name == "llvm.loop.unroll.disable") ||
         (loop.wrapper && name == "llvm.loop.pipeline.initiationinterval");
}

void removeTag(const Latches &latches, const SourceLoop &loop) {
  Properties properties = propertiesAt(latches);
  editProperties(properties, [&](Properties &list) {
    erase_if(list, [&](Metadata *property) { return isOurs(propertyName(property), loop); });
    if (loop.alignment)
      list.push_back(makeProperty(latches.front()->getContext(), tagProperty, loop.alignment));
  });
  setProperties(latches, properties);
}

class Stamper {
public:
  Stamper(Module &module, const Unit &unit)
      : module(module), unit(unit), places(unit.context, unit.index), writer(module, unit.policy),
        triple(unit.context.getTargetInfo().getTriple().str()) {}

  void run() {
    for (const SourceFunction &function : unit.index.functions())
      for (const std::string &symbol : places.symbolsOf(*function.decl))
        bySymbol.try_emplace(symbol, &function);
    std::vector<FoundFunction> functions;
    for (Function &function : module)
      if (!function.isDeclaration())
        functions.push_back(find(function));
    for (const FoundFunction &function : functions) {
      const auto [place, sources] = describe(function, nullptr);
      writer.stampFunction(*function.code, place, withPolicy(place, sources));
    }
    stampLoops(functions);
    writer.finish();
  }

private:
  const SourceLoop *tagIn(const MDNode &id) const {
    for (const Metadata *property : propertiesOf(&id))
      if (propertyName(property) == tagProperty)
        return unit.index.taggedWith(propertyValue(property));
    return nullptr;
  }

  std::vector<FoundLoop> taggedLoops(Function &function) const {
    MapVector<const MDNode *, Latches> byID;
    for (BasicBlock &block : function)
      if (const MDNode *id = block.getTerminator()->getMetadata(LLVMContext::MD_loop))
        byID[id].push_back(block.getTerminator());
    std::vector<FoundLoop> loops;
    for (const auto &[id, latches] : byID)
      if (const SourceLoop *source = tagIn(*id))
        loops.push_back({latches, source});
    return loops;
  }

  // Clones and OpenMP regions have a suffix after a dot. A block has an unrelated symbol, and the
  // number in that of a local lambda depends on the order of mangling: there the tags know better.
  const SourceFunction *sourceOf(const Function &code, const std::vector<FoundLoop> &tagged) const {
    const SourceFunction *source = bySymbol.lookup(code.getName());
    if (!source)
      source = bySymbol.lookup(code.getName().split('.').first);
    if (tagged.empty() || (source && is_contained(source->loops, tagged.front().source)))
      return source;
    return tagged.front().source->function;
  }

  // Loops that could not be tagged are paired with the source's in order, if they are as many.
  void addUntaggedLoops(FoundFunction &function) const {
    const bool missedTags = unit.taggedTooLate && function.loops.empty();
    SmallPtrSet<const Instruction *, 16> tagged;
    for (const FoundLoop &loop : function.loops)
      tagged.insert(loop.latches.begin(), loop.latches.end());
    std::vector<NaturalLoop> loops = naturalLoops(*function.code);
    erase_if(loops, [&](const NaturalLoop &loop) {
      return any_of(loop.latches, [&](const Instruction *latch) { return tagged.contains(latch); });
    });
    SmallVector<const SourceLoop *> sources;
    if (function.source)
      copy_if(function.source->loops, std::back_inserter(sources),
              [&](const SourceLoop *loop) { return missedTags || !loop->isTagged; });
    for (size_t i = 0; i < loops.size(); i++)
      function.loops.push_back(
          {loops[i].latches, sources.size() == loops.size() ? sources[i] : nullptr});
  }

  FoundFunction find(Function &code) const {
    FoundFunction function = {&code, nullptr, taggedLoops(code)};
    function.source = sourceOf(code, function.loops);
    addUntaggedLoops(function);
    for (const FoundLoop &loop : function.loops)
      if (loop.source)
        removeTag(loop.latches, *loop.source);
    return function;
  }

  std::function<uc_sources(DestinationNames)> withPolicy(const Place &place,
                                                         const uc_sources &sources) const {
    return [&](DestinationNames destination) {
      return matchPolicy(unit.policy, place, destination, triple, sources);
    };
  }

  // The loop, or without one the function itself, and what flags and pragmas say of it.
  std::pair<Place, uc_sources> describe(const FoundFunction &function, const SourceLoop *loop) {
    Place place = {{function.code ? function.code->getName().str() : ""},
                   "",
                   module.getSourceFileName(),
                   places.cpu};
    uc_sources sources{};
    sources.flags = unit.flags;
    if (const SourceFunction *source = function.source) {
      place = loop ? places.of(*loop, *source) : places.of(*source);
      sources.scope_pragmas = unit.pragmas.scopeSettings(
          loop ? loop->keyword : patternOf(*source->decl).getLocation(), *source->decl);
    }
    if (loop)
      sources.loop_pragmas = unit.pragmas.loopSettings(*loop);
    return {place, sources};
  }

  bool isOffByDefault(const FoundFunction &function, const SourceLoop *loop) const {
    if (!unit.offByDefault)
      return false;
    if (loop)
      return !loop->hasUnrollHint;
    return !function.source || none_of(function.source->loops,
                                       [](const SourceLoop *each) { return each->hasUnrollHint; });
  }

  void stampLoop(const FoundFunction &function, const FoundLoop &loop) {
    const auto [place, sources] = describe(function, loop.source);
    writer.stampLoop(loop.latches, place, withPolicy(place, sources),
                     isOffByDefault(function, loop.source));
  }

  void stampLoops(const std::vector<FoundFunction> &functions) {
    std::vector<std::pair<const FoundFunction *, FoundLoop>> written;
    DenseSet<const SourceLoop *> listed;
    for (const FoundFunction &function : functions)
      for (const FoundLoop &loop : function.loops) {
        listed.insert(loop.source);
        if (loop.source)
          written.emplace_back(&function, loop);
        else
          stampLoop(function, loop);
      }
    // Those that never repeat or are never reached have no code, but still have a site.
    for (const FoundFunction &function : functions)
      if (function.source)
        for (const SourceLoop *loop : function.source->loops)
          if (listed.insert(loop).second)
            written.emplace_back(&function, FoundLoop{{}, loop});
    DenseSet<clang::SourceLocation> keywords;
    for (const auto &[function, loop] : written)
      keywords.insert(loop.source->keyword);
    // So have those of the main file's unused functions. Those of headers would only be noise.
    const clang::SourceManager &sources = unit.context.getSourceManager();
    std::deque<FoundFunction> unused;
    for (const SourceFunction &function : unit.index.functions())
      for (const SourceLoop *loop : function.loops)
        if (sources.isInMainFile(sources.getExpansionLoc(loop->keyword)) &&
            keywords.insert(loop->keyword).second)
          written.emplace_back(&unused.emplace_back(FoundFunction{nullptr, &function, {}}),
                               FoundLoop{{}, loop});
    sort(written, [&](const auto &a, const auto &b) {
      return sources.isBeforeInTranslationUnit(a.second.source->keyword, b.second.source->keyword);
    });
    for (const auto &[function, loop] : written)
      stampLoop(*function, loop);
  }

  Module &module;
  const Unit &unit;
  Places places;
  StampWriter writer;
  std::string triple;
  StringMap<const SourceFunction *> bySymbol;
};

} // namespace

void stampModule(Module &module, const Unit &unit) { Stamper(module, unit).run(); }

} // namespace uclang
