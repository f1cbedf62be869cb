// LLVM's own unroll-and-jam, for the nests that Polly has to leave.
#include "passes/llvm/context.h"
#include "passes/nests/stage.h"
#include <llvm/Analysis/DependenceAnalysis.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;
using namespace uclang;

// LLVM does not test a store against itself, though in a[i + j] = x it overwrites its own work.
static bool storesMeetThemselves(Loop &loop, DependenceInfo &dependences) {
  for (BasicBlock *block : loop.getSubLoops().front()->blocks())
    for (Instruction &store : *block) {
      const auto found =
          isa<StoreInst>(store) ? dependences.depends(&store, &store, false) : nullptr;
      if (found && (found->isConfused() ||
                    found->getDirection(loop.getLoopDepth()) != Dependence::DVEntry::EQ))
        return true;
    }
  return false;
}

bool uc_llvm_can_jam(uc_function *function, uc_loop *handle) {
  FunctionContext &in = context(function);
  Loop &loop = unwrap(handle);
  DependenceInfo dependences(&in.function(), in.aliases(), &in.evolution(), &in.loops());
  return isSafeToUnrollAndJam(&loop, in.evolution(), in.dominators(), dependences, in.loops()) &&
         !storesMeetThemselves(loop, dependences);
}

bool uc_llvm_jam(uc_function *function, uc_loop *handle, unsigned factor) {
  FunctionContext &in = context(function);
  Loop &loop = unwrap(handle);
  const uc_trips trips = exactTrips(loop, in.evolution());
  return UnrollAndJamLoop(&loop, factor, trips.exact, trips.multiple, false, &in.loops(),
                          &in.evolution(), &in.dominators(), &in.assumptions(), &in.target(),
                          &in.remarks()) != LoopUnrollResult::Unmodified;
}
