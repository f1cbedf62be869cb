// Sessions, and access to a function's analyses.
#include "passes/llvm/context.h"
#include "passes/growth/ledger.h"
#include "passes/remarks/verdicts.h"
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ProfileSummaryInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace uclang {

Session::Session(PassBuilder &builder) : uc_session(), builder(builder) {
  verdicts = uc_verdicts_new();
}

Session::~Session() {
  uc_verdicts_free(verdicts);
  uc_claims_free(claims);
}

// A PassBuilder keeps its tuning options private, but they show in the pipelines that it builds.
// clang ties interleaving to unrolling.
void Session::readTuning() {
  if (hasTuning)
    return;
  hasTuning = true;
  std::string text;
  raw_string_ostream out(text);
  builder.buildModuleOptimizationPipeline(optimization, ThinOrFullLTOPhase::None)
      .printPipeline(out, [](StringRef name) { return name; });
  forced_only = !StringRef(text).contains("no-interleave-forced-only");
  vectorizes = StringRef(text).contains("no-vectorize-forced-only");
  vectorizesStraightCode = StringRef(text).contains("SLPVectorizerPass");
}

// The processor and its features are attributes of each function.
TargetMachine *Session::machineFor(const Module &module) {
  std::string error;
  if (!trialMachine)
    if (const Target *found = TargetRegistry::lookupTarget(module.getTargetTriple(), error))
      trialMachine.reset(found->createTargetMachine(
          module.getTargetTriple(), "", "", {},
          module.getPICLevel() == PICLevel::NotPIC ? Reloc::Static : Reloc::PIC_, std::nullopt,
          level > 2 ? CodeGenOptLevel::Aggressive : CodeGenOptLevel::Default));
  return trialMachine.get();
}

static uc_function describe(Session &session, Function &function) {
  return {&session, wrap(&function), function.hasOptSize()};
}

FunctionContext::FunctionContext(Session &session, Function &function,
                                 FunctionAnalysisManager &manager)
    : uc_function(describe(session, function)), manager(&manager) {}

FunctionContext::FunctionContext(Session &session, Function &function,
                                 LoopStandardAnalysisResults &results)
    : uc_function(describe(session, function)), results(&results) {}

FunctionContext::~FunctionContext() = default;

LoopInfo &FunctionContext::loops() {
  return results ? results->LI : manager->getResult<LoopAnalysis>(function());
}

DominatorTree &FunctionContext::dominators() {
  return results ? results->DT : manager->getResult<DominatorTreeAnalysis>(function());
}

bool FunctionContext::usePrivateEvolution(bool use) {
  if (!use)
    ownEvolution.reset();
  return std::exchange(privateEvolution, use);
}

ScalarEvolution &FunctionContext::evolution() {
  if (!privateEvolution)
    return results ? results->SE : manager->getResult<ScalarEvolutionAnalysis>(function());
  if (!ownEvolution)
    ownEvolution = std::make_unique<ScalarEvolution>(function(), library(), assumptions(),
                                                     dominators(), loops());
  return *ownEvolution;
}

AssumptionCache &FunctionContext::assumptions() {
  return results ? results->AC : manager->getResult<AssumptionAnalysis>(function());
}

const TargetTransformInfo &FunctionContext::target() {
  return results ? results->TTI : manager->getResult<TargetIRAnalysis>(function());
}

TargetLibraryInfo &FunctionContext::library() {
  return results ? results->TLI : manager->getResult<TargetLibraryAnalysis>(function());
}

OptimizationRemarkEmitter &FunctionContext::remarks() {
  if (manager)
    return manager->getResult<OptimizationRemarkEmitterAnalysis>(function());
  if (!ownRemarks)
    ownRemarks = std::make_unique<OptimizationRemarkEmitter>(&function());
  return *ownRemarks;
}

AAResults *FunctionContext::aliases() {
  return manager ? &manager->getResult<AAManager>(function()) : nullptr;
}

ProfileSummaryInfo *FunctionContext::profile() {
  if (!manager)
    return nullptr;
  auto *summary = manager->getResult<ModuleAnalysisManagerFunctionProxy>(function())
                      .getCachedResult<ProfileSummaryAnalysis>(*function().getParent());
  return summary && summary->hasProfileSummary() ? summary : nullptr;
}

BlockFrequencyInfo *FunctionContext::frequencies() {
  return profile() ? &manager->getResult<BlockFrequencyAnalysis>(function()) : nullptr;
}

void FunctionContext::invalidate() {
  changed = true;
  ownEvolution.reset();
  manager->invalidate(function(), PreservedAnalyses::none());
}

} // namespace uclang
