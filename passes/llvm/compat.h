// Every difference between LLVM 19 and LLVM 22 that uclang's code sees. Each version has a section,
// and both offer the same names. Templates stand in for types whose headers most files do without.
#ifndef UCLANG_PASSES_LLVM_COMPAT_H
#define UCLANG_PASSES_LLVM_COMPAT_H

#include <llvm/Config/llvm-config.h>

#if LLVM_VERSION_MAJOR != 19 && LLVM_VERSION_MAJOR != 22
#error "uclang builds against LLVM 19 or 22"
#endif

// Whether LLVM's early unroller also obeys a pragma on a loop with no known bound on its trips.
#define UC_LLVM_UNROLLS_UNBOUNDED_EARLY (LLVM_VERSION_MAJOR == 19)

#ifdef __cplusplus
#include <llvm/Pass.h>
#include <llvm/Support/InstructionCost.h>
#include <llvm/Support/raw_ostream.h>

#if LLVM_VERSION_MAJOR == 22
#include <llvm/Plugins/PassPlugin.h>

namespace uclang::compat {

inline int64_t valueOf(llvm::InstructionCost cost) { return cost.getValue(); }

// The machine as the type that knows how to generate code.
template <typename Machine> Machine *generator(Machine *machine) { return machine; }

template <typename Result, typename Function, typename Processor, typename Info>
Result machineFunction(Function &function, const Processor &processor, Info &info) {
  return Result(function, info.getTarget(), processor, info.getContext(), 0);
}

// Adapts a callback of the optimizer's extension points that also takes the phase of LTO.
template <typename Callback> Callback withPhase(Callback callback) { return callback; }

template <typename Expander, typename Evolution> Expander expander(Evolution &evolution) {
  return Expander(evolution, "");
}

template <typename Unrolling> unsigned expansionBudget(const Unrolling &unrolling) {
  return unrolling.SCEVExpansionBudget;
}

template <typename Unrolling> bool unrollsMultiExit(const Unrolling &unrolling) {
  return unrolling.RuntimeUnrollMultiExit;
}

// Hands on the target's preferences that uclang has no say in.
template <typename Unrolling, typename Options>
void handOn(const Unrolling &unrolling, Options &options) {
  options.SCEVExpansionBudget = unrolling.SCEVExpansionBudget;
  options.RuntimeUnrollMultiExit = unrolling.RuntimeUnrollMultiExit;
  options.AddAdditionalAccumulators = unrolling.AddAdditionalAccumulators;
}

template <typename Peeling> bool peelsLast(const Peeling &peeling) { return peeling.PeelLast; }

template <typename Loop, typename... Rest>
bool peel(Loop *loop, unsigned count, bool last, Rest &&...rest) {
  return peelLoop(loop, count, last, std::forward<Rest>(rest)...);
}

template <typename Language> bool hasNamedLoops(const Language &language) {
  return language.NamedLoops;
}

template <typename Attribute> bool isNoConvergent(const Attribute &attribute) {
  return attribute.getKind() == decltype(attribute.getKind())::NoConvergent;
}

template <typename Sema, typename Attribute>
void warnOfUnknown(Sema &sema, const Attribute &attribute) {
  sema.DiagnoseUnknownAttribute(attribute);
}

} // namespace uclang::compat

#else // LLVM 19
#include <llvm/ADT/Any.h>
#include <llvm/Passes/PassPlugin.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>
#ifdef UCLANG_USES_CLANG
#include <clang/Basic/DiagnosticSema.h>
#endif

// any_cast compares the address of a member, of which hidden visibility would make a second copy.
extern template struct llvm::Any::TypeId<const llvm::Module *>;

namespace uclang::compat {

inline int64_t valueOf(llvm::InstructionCost cost) { return cost.getValue().value_or(0); }

inline llvm::LLVMTargetMachine *generator(llvm::TargetMachine *machine) {
  return static_cast<llvm::LLVMTargetMachine *>(machine);
}

template <typename Result, typename Function, typename Processor, typename Info>
Result machineFunction(Function &function, const Processor &processor, Info &info) {
  return Result(function, info.getTarget(), processor, 0, info);
}

// The callback is not told the phase, but the pipeline built so far shows it. A ThinLTO compile
// never reaches the optimization pipeline, and a full one keeps available_externally definitions.
template <typename Callback> auto withPhase(Callback callback) {
  return [callback](auto &passes, auto level) {
    using Phase = llvm::ThinOrFullLTOPhase;
    Phase phase = Phase::ThinLTOPreLink;
    passes.printPipeline(llvm::nulls(), [&](llvm::StringRef name) {
      if (name == "EliminateAvailableExternallyPass")
        phase = Phase::None;
      else if (name == "ReversePostOrderFunctionAttrsPass" && phase != Phase::None)
        phase = Phase::FullLTOPreLink;
      return name;
    });
    callback(passes, level, level.getSpeedupLevel() ? phase : Phase::None);
  };
}

template <typename Expander, typename Evolution> Expander expander(Evolution &evolution) {
  return Expander(evolution, evolution.getDataLayout(), "");
}

template <typename Unrolling> unsigned expansionBudget(const Unrolling &) {
  return llvm::SCEVCheapExpansionBudget;
}

template <typename Unrolling> bool unrollsMultiExit(const Unrolling &) { return false; }

template <typename Unrolling, typename Options> void handOn(const Unrolling &, Options &) {}

template <typename Peeling> bool peelsLast(const Peeling &) { return false; }

template <typename Loop, typename... Rest>
bool peel(Loop *loop, unsigned count, bool /*last*/, Rest &&...rest) {
  return peelLoop(loop, count, std::forward<Rest>(rest)...);
}

template <typename Language> bool hasNamedLoops(const Language &) { return false; }

template <typename Attribute> bool isNoConvergent(const Attribute &) { return false; }

#ifdef UCLANG_USES_CLANG
template <typename Sema, typename Attribute>
void warnOfUnknown(Sema &sema, const Attribute &attribute) {
  sema.Diag(attribute.getLoc(), clang::diag::warn_unknown_attribute_ignored)
      << attribute << attribute.getRange();
}
#endif

} // namespace uclang::compat

#ifdef UCLANG_USES_POLLY
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/PassManagerImpl.h>
#include <polly/CodeGen/CodeGeneration.h>
#include <polly/CodeGen/IslAst.h>
#include <polly/DeLICM.h>
#include <polly/DependenceInfo.h>
#include <polly/ForwardOpTree.h>
#include <polly/Simplify.h>

namespace uclang::compat {

// Polly 19 offers its phases only as passes. This is the least of a pass manager that runs one.
class ScopRunner {
public:
  explicit ScopRunner(polly::Scop &scop)
      : scop(scop), function(scop.getFunction()), regions(*scop.getRegion().getRegionInfo()),
        library(knownCalls), aliases(library), assumptions(function), remarks(&function, nullptr),
        target(function.getDataLayout()),
        detection(*scop.getDT(), *scop.getSE(), *scop.getLI(), regions, aliases, remarks),
        noScops(function.getDataLayout(), detection, *scop.getSE(), *scop.getLI(), aliases,
                *scop.getDT(), assumptions, remarks) {
    analyses.registerPass([] { return llvm::PassInstrumentationAnalysis(); });
  }

  // Returns whether the pass changed anything.
  template <typename Pass> bool run(Pass pass) {
    polly::ScopStandardAnalysisResults results = {*scop.getDT(), noScops, *scop.getSE(),
                                                  *scop.getLI(), regions, target};
    llvm::SmallPriorityWorklist<llvm::Region *, 4> pending;
    polly::SPMUpdater updater(pending, analyses);
    return !pass.run(scop, analyses, results, updater).areAllPreserved();
  }

  polly::ScopAnalysisManager analyses;

private:
  polly::Scop &scop;
  llvm::Function &function;
  llvm::RegionInfo &regions;
  llvm::TargetLibraryInfoImpl knownCalls;
  llvm::TargetLibraryInfo library;
  llvm::AAResults aliases;
  llvm::AssumptionCache assumptions;
  llvm::OptimizationRemarkEmitter remarks;
  llvm::TargetTransformInfo target;
  polly::ScopDetection detection;
  polly::ScopInfo noScops;
};

// Answers in the place of the analysis that would build the tree again.
struct ReadyAst : polly::IslAstAnalysis {
  explicit ReadyAst(polly::IslAstInfo &ast) : ast(ast) {}
  polly::IslAstInfo run(polly::Scop &, polly::ScopAnalysisManager &,
                        polly::ScopStandardAnalysisResults &) {
    return std::move(ast);
  }
  polly::IslAstInfo &ast;
};

} // namespace uclang::compat

// The phases under the names that Polly 22 gives them.
namespace polly {

inline bool runCodePreparation(llvm::Function &function, llvm::DominatorTree *dominators,
                               llvm::LoopInfo *loops, llvm::RegionInfo *regions) {
  llvm::BasicBlock &entry = function.getEntryBlock();
  if (entry.getSingleSuccessor() && entry.getFirstNonPHIOrDbgOrAlloca()->isTerminator())
    return false;
  splitEntryBlockForAlloca(&entry, dominators, loops, regions);
  return true;
}

inline bool runSimplify(Scop &scop, int call) {
  return uclang::compat::ScopRunner(scop).run(SimplifyPass(call));
}

inline bool runForwardOpTree(Scop &scop) {
  return uclang::compat::ScopRunner(scop).run(ForwardOpTreePass());
}

inline bool runDeLICM(Scop &scop) { return uclang::compat::ScopRunner(scop).run(DeLICMPass()); }

inline DependenceAnalysis::Result runDependenceAnalysis(Scop &scop) { return {scop, {}}; }

inline std::unique_ptr<IslAstInfo> runIslAstGen(Scop &scop, DependenceAnalysis::Result &found) {
  return std::make_unique<IslAstInfo>(scop, found.getDependences(Dependences::AL_Statement));
}

inline bool runCodeGeneration(Scop &scop, llvm::RegionInfo &, IslAstInfo &ast) {
  uclang::compat::ScopRunner runner(scop);
  runner.analyses.registerPass([&] { return uclang::compat::ReadyAst(ast); });
  return runner.run(CodeGenerationPass());
}

} // namespace polly
#endif // UCLANG_USES_POLLY

#endif // LLVM 19
#endif // __cplusplus
#endif
