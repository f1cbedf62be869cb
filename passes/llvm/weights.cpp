// Sets branch weights in a trial.
#include "passes/llvm/weights.h"
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/ProfDataUtils.h>

using namespace llvm;

namespace uclang {

static void favour(BranchInst &branch, bool first, unsigned odds) {
  setBranchWeights(branch, {first ? odds : 1, first ? 1 : odds}, false);
}

// Early exits get weights too, or they would count as rare in a loop and as even bets once it is
// unrolled.
void weighExits(Loop &loop, unsigned trips) {
  constexpr uint64_t runsPerEarlyExit = 8;
  SmallVector<BasicBlock *> exiting;
  loop.getExitingBlocks(exiting);
  if (!trips || exiting.empty())
    return;
  BasicBlock *usual = is_contained(exiting, loop.getLoopLatch()) ? loop.getLoopLatch() : exiting[0];
  for (BasicBlock *block : exiting)
    if (auto *branch = dyn_cast<BranchInst>(block->getTerminator()))
      favour(*branch, loop.contains(branch->getSuccessor(0)),
             block == usual ? trips - 1 : std::min<uint64_t>(runsPerEarlyExit * trips, INT32_MAX));
}

// Whether the condition has this value whenever what it compares with 1 is not 1.
static bool followsUnlessOne(Value *condition, bool value) {
  using namespace PatternMatch;
  Value *left = nullptr, *right = nullptr;
  if (value ? match(condition, m_LogicalOr(m_Value(left), m_Value(right)))
            : match(condition, m_LogicalAnd(m_Value(left), m_Value(right))))
    return followsUnlessOne(left, value) || followsUnlessOne(right, value);
  auto *test = dyn_cast<ICmpInst>(condition);
  return test && test->getPredicate() == (value ? ICmpInst::ICMP_NE : ICmpInst::ICMP_EQ) &&
         match(test->getOperand(1), m_One()) && isa<Argument>(test->getOperand(0));
}

// The vectorizer bets that an unknown stride is 1, and tests that at run time. Code that spells out
// a stride seldom passes 1, so in a trial the bet is lost.
static void loseBet(BranchInst &branch) {
  constexpr unsigned odds = 1000;
  for (bool value : {true, false})
    if (followsUnlessOne(branch.getCondition(), value))
      favour(branch, value, odds);
}

void weighBranches(uc_function *function) {
  FunctionContext &in = context(function);
  for (BasicBlock &block : in.function())
    if (auto *branch = dyn_cast<BranchInst>(block.getTerminator());
        branch && branch->isConditional())
      loseBet(*branch);
  for (Loop *loop : in.loops().getLoopsInPreorder())
    weighExits(*loop, exactTrips(*loop, in.evolution()).exact);
}

} // namespace uclang
