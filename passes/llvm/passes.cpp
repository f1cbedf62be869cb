// Walks functions and loops in LLVM's order, and keeps its pass managers informed of changes.
#include "passes/llvm/passes.h"
#include "passes/llvm/stamp.h"
#include "passes/stages.h"
#include <llvm/ADT/PriorityWorklist.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace uclang {

PreservedAnalyses EarlyUnrollPass::run(Loop &loop, LoopAnalysisManager &,
                                       LoopStandardAnalysisResults &results, LPMUpdater &updater) {
  // With a sample profile, a ThinLTO compile has no early point.
  if (session.has_ended || (!session.skippedEarlyUnroller && !session.in_trial))
    return PreservedAnalyses::all();
  if (awaitsInlining(loop))
    return PreservedAnalyses::all();
  session.readTuning();
  Loop *parent = loop.getParentLoop();
  auto siblings = [&]() -> const std::vector<Loop *> & {
    return parent ? parent->getSubLoops() : results.LI.getTopLevelLoops();
  };
  SmallPtrSet<Loop *, 8> known(siblings().begin(), siblings().end());
  std::string name = loop.getName().str();

  FunctionContext in(session, *loop.getHeader()->getParent(), results);
  uc_outcome outcome = uc_unroll_loop(&in, wrap(&loop), UC_EARLY);
  if (outcome == UC_UNCHANGED)
    return PreservedAnalyses::all();

  // Copies of inner loops have moved out a level, and may now have constant trip counts.
  SmallVector<Loop *> risen;
  copy_if(siblings(), std::back_inserter(risen), [&](Loop *each) { return !known.count(each); });
  updater.addSiblingLoops(risen);
  if (outcome == UC_GONE)
    updater.markLoopAsDeleted(loop, name);
  return getLoopPassPreservedAnalyses();
}

PreservedAnalyses StagePass::run(Function &function, FunctionAnalysisManager &manager) {
  session.analyses = &manager;
  FunctionContext in(session, function, manager);
  if (session.has_ended || (!always && (function.size() < 2 || in.loops().empty())))
    return PreservedAnalyses::all();
  session.readTuning();
  in.usePrivateEvolution();
  stage(&in);
  return in.changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

void unrollLate(Session &session, Function &function, FunctionAnalysisManager &manager) {
  FunctionContext in(session, function, manager);
  if (!in.loops().empty())
    uc_normalize_loops(&in);

  SmallPriorityWorklist<Loop *, 4> pending;
  appendLoopsToWorklist(in.loops(), pending);
  auto *loopAnalyses = manager.getCachedResult<LoopAnalysisManagerFunctionProxy>(function);
  while (!pending.empty()) {
    Loop *loop = pending.pop_back_val();
    if (uc_finish_plans(&in, wrap(loop))) {
      in.evolution().forgetAllLoops();
      in.changed = true;
    }
    if (uc_unroll_loop(&in, wrap(loop), UC_LATE) == UC_GONE && loopAnalyses)
      loopAnalyses->getManager().clear(*loop, "");
  }
  if (in.changed)
    manager.invalidate(function, getLoopPassPreservedAnalyses());
}

} // namespace uclang
