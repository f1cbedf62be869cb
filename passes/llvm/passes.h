// The passes that call the stages of stages.h.
#ifndef UCLANG_PASSES_LLVM_PASSES_H
#define UCLANG_PASSES_LLVM_PASSES_H

#include "passes/llvm/context.h"
#include <llvm/Transforms/Scalar/LoopPassManager.h>

namespace uclang {

// Takes the place of LLVM's LoopFullUnrollPass.
struct EarlyUnrollPass : llvm::PassInfoMixin<EarlyUnrollPass> {
  explicit EarlyUnrollPass(Session &session) : session(session) {}
  llvm::PreservedAnalyses run(llvm::Loop &loop, llvm::LoopAnalysisManager &manager,
                              llvm::LoopStandardAnalysisResults &results,
                              llvm::LPMUpdater &updater);
  Session &session;
};

// Runs one stage on each function, but for those without loops unless `always` is set.
struct StagePass : llvm::PassInfoMixin<StagePass> {
  StagePass(Session &session, void (*stage)(uc_function *), bool always = false)
      : session(session), stage(stage), always(always) {}
  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &manager);
  Session &session;
  void (*stage)(uc_function *);
  bool always;
};

// Takes the place of LLVM's LoopUnrollPass.
void unrollLate(Session &session, llvm::Function &function, llvm::FunctionAnalysisManager &manager);

} // namespace uclang
#endif
