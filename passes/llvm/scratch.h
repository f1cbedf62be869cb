// What it takes to optimize a scratch module as the real one is optimized.
#ifndef UCLANG_PASSES_LLVM_SCRATCH_H
#define UCLANG_PASSES_LLVM_SCRATCH_H

#include "passes/llvm/context.h"
#include <llvm/Passes/PassBuilder.h>

namespace uclang {

// A pass builder with the real one's tuning and without uclang's callbacks, and its analyses.
struct ScratchPipeline {
  ScratchPipeline(const Session &real, llvm::TargetMachine &machine)
      : builder(&machine, tuningOf(real), std::nullopt, &instrumentation) {
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(components);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, components, modules);
  }

  static llvm::PipelineTuningOptions tuningOf(const Session &real) {
    llvm::PipelineTuningOptions tuning;
    tuning.LoopUnrolling = tuning.LoopInterleaving = !real.forced_only;
    tuning.LoopVectorization = real.vectorizes;
    tuning.SLPVectorization = real.vectorizesStraightCode;
    tuning.CallGraphProfile = false;
    return tuning;
  }

  llvm::PassInstrumentationCallbacks instrumentation;
  llvm::PassBuilder builder;
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
};

} // namespace uclang
#endif
