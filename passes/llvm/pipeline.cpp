// Runs LLVM's passes on a function for the C code.
#include "passes/llvm/context.h"
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;
using namespace uclang;

void uc_normalize_loops(uc_function *function) {
  FunctionContext &in = context(function);
  LoopInfo &loops = in.loops();
  // By reference: simplifyLoop can put a new outer loop in this slot, and that one needs LCSSA.
  for (Loop *const &loop : loops) {
    in.changed |= simplifyLoop(loop, &in.dominators(), &loops, &in.evolution(), &in.assumptions(),
                               nullptr, false);
    in.changed |= formLCSSARecursively(*loop, in.dominators(), &loops, &in.evolution());
  }
}

void uc_run_passes(uc_function *function, const char *pipeline) {
  FunctionContext &in = context(function);
  FunctionPassManager passes;
  cantFail(in.owner().builder.parsePassPipeline(passes, pipeline));
  in.invalidate();
  passes.run(in.function(), *in.manager);
}
