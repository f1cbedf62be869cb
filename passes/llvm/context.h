// The C++ side of the handles in bridge.h.
#ifndef UCLANG_PASSES_LLVM_CONTEXT_H
#define UCLANG_PASSES_LLVM_CONTEXT_H

#include "passes/bridge.h"
#include "passes/llvm/stamp_format.h"
#include <llvm/ADT/StringSet.h>
#include <llvm/Analysis/LoopAnalysisManager.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/OptimizationLevel.h>

namespace llvm {
class OptimizationRemarkEmitter;
class PassBuilder;
class ProfileSummaryInfo;
class TargetMachine;
} // namespace llvm

namespace uclang {

class TrialCompiler;

// One per PassBuilder, as ThinLTO runs several at once.
struct Session : uc_session {
  explicit Session(llvm::PassBuilder &builder);
  ~Session();

  // Fills in what the command line says of unrolling and vectorizing.
  void readTuning();
  // A code generator like the real one, or null.
  llvm::TargetMachine *machineFor(const llvm::Module &module);

  llvm::PassBuilder &builder;
  llvm::OptimizationLevel optimization;
  bool skippedEarlyUnroller = false;
  bool hasTuning = false, vectorizesStraightCode = false;
  // Instrumentation callbacks are handed no analysis manager.
  llvm::FunctionAnalysisManager *analyses = nullptr;
  std::shared_ptr<llvm::TargetMachine> trialMachine;
  std::shared_ptr<TrialCompiler> trials; // Made for the first one.
  // The functions that held scalar code when the session ended.
  llvm::StringSet<> scalarFunctions;
};

// Adds uclang to the pipelines that the session's builder builds.
void registerCallbacks(const std::shared_ptr<Session> &session);

// Gives access to a function's analyses: a loop pass's, or else the manager's, made on demand.
class FunctionContext : public uc_function {
public:
  FunctionContext(Session &session, llvm::Function &function,
                  llvm::FunctionAnalysisManager &manager);
  FunctionContext(Session &session, llvm::Function &function,
                  llvm::LoopStandardAnalysisResults &results);
  ~FunctionContext();

  // Scalar evolution's answers depend on what it was asked before. A stage that may end up changing
  // nothing asks an instance of its own, so that later passes behave as they do in clang.
  // Returns whether it did so before.
  bool usePrivateEvolution(bool use = true);

  Session &owner() const { return *static_cast<Session *>(session); }
  llvm::Function &function() const { return *llvm::unwrap<llvm::Function>(ir); }
  llvm::LoopInfo &loops();
  llvm::DominatorTree &dominators();
  llvm::ScalarEvolution &evolution();
  llvm::AssumptionCache &assumptions();
  const llvm::TargetTransformInfo &target();
  llvm::TargetLibraryInfo &library();
  llvm::TargetMachine *machine() { return owner().machineFor(*function().getParent()); }
  llvm::OptimizationRemarkEmitter &remarks();
  // These are null in a loop pass; the last two also without a profile.
  llvm::AAResults *aliases();
  llvm::ProfileSummaryInfo *profile();
  llvm::BlockFrequencyInfo *frequencies();

  // Drops every analysis, once the function has changed under them.
  void invalidate();

  llvm::FunctionAnalysisManager *manager = nullptr;
  bool changed = false;
  std::unique_ptr<llvm::Module> standIns;
  llvm::DenseMap<llvm::Type *, llvm::Function *> standInsByType;

private:
  llvm::LoopStandardAnalysisResults *results = nullptr;
  bool privateEvolution = false;
  std::unique_ptr<llvm::ScalarEvolution> ownEvolution;
  std::unique_ptr<llvm::OptimizationRemarkEmitter> ownRemarks;
};

inline FunctionContext &context(uc_function *function) {
  return *static_cast<FunctionContext *>(function);
}
inline llvm::Loop &unwrap(uc_loop *loop) { return *reinterpret_cast<llvm::Loop *>(loop); }
inline uc_loop *wrap(llvm::Loop *loop) { return reinterpret_cast<uc_loop *>(loop); }

// The fields of uc_trips that LLVM's unroller asks for first: exact, multiple and early_exits.
uc_trips exactTrips(llvm::Loop &loop, llvm::ScalarEvolution &evolution);

// The loop ID without the properties that `unwanted` picks, plus `added` if that is not null.
// Null if no property is left.
llvm::MDNode *editLoopID(llvm::LLVMContext &context, llvm::MDNode *id,
                         llvm::function_ref<bool(const llvm::Metadata *)> unwanted,
                         llvm::MDNode *added = nullptr);

} // namespace uclang
#endif
