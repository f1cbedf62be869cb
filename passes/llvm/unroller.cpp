// Lets the C code consult LLVM's unroller about a loop, and have a step of its own choice carried
// out. Given clang's own limits, the result is clang's to the byte. That also depends on what
// scalar evolution is asked and when, so nothing here asks it a question before the answer is
// needed.
#include "passes/hints.h"
#include "passes/llvm/compat.h"
#include "passes/llvm/context.h"
#include <llvm/Analysis/CodeMetrics.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ProfileSummaryInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Utils/LoopPeel.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;
using namespace uclang;

namespace {

// What the target and clang's flags ask of the unroller.
struct Preferences {
  TargetTransformInfo::UnrollingPreferences unrolling = {};
  TargetTransformInfo::PeelingPreferences peeling = {};

  // Calls `visit` on each limit together with the preference that it stands for.
  template <typename Limits, typename Visit> void pairWith(Limits &limits, Visit visit) {
    visit(limits.threshold, unrolling.Threshold);
    visit(limits.partial_threshold, unrolling.PartialThreshold);
    visit(limits.full_max_count, unrolling.FullUnrollMaxCount);
    visit(limits.max_count, unrolling.MaxCount);
    visit(limits.max_upper_bound, unrolling.MaxUpperBound);
    visit(limits.partial, unrolling.Partial);
    visit(limits.runtime, unrolling.Runtime);
    visit(limits.remainder, unrolling.AllowRemainder);
    visit(limits.upper_bound, unrolling.UpperBound);
    visit(limits.peel, peeling.AllowPeeling);
  }
};

// The early point leaves no loop behind but by peeling. The late one peels unless the program's hot
// code is large already.
Preferences preferencesAt(uc_point point, FunctionContext &in, Loop &loop) {
  std::optional<bool> mayLeaveLoop, mayPeel;
  if (point == UC_EARLY) {
    mayLeaveLoop = false;
    mayPeel = true;
  } else if (in.profile() && in.profile()->hasHugeWorkingSetSize()) {
    mayPeel = false;
  }
  return {
      gatherUnrollingPreferences(&loop, in.evolution(), in.target(), in.frequencies(), in.profile(),
                                 in.remarks(), in.session->level, {}, {}, mayLeaveLoop,
                                 mayLeaveLoop, mayLeaveLoop, {}),
      gatherPeelingPreferences(&loop, in.evolution(), in.target(), mayPeel, mayLeaveLoop, true)};
}

bool isReservedForJam(const Loop &loop) {
  auto asksForJam = [](const Loop *each) {
    return each && hasUnrollAndJamTransformation(each) == TM_ForcedByUser;
  };
  return (asksForJam(&loop) || asksForJam(loop.getParentLoop())) &&
         hasUnrollTransformation(&loop) != TM_ForcedByUser;
}

// Gives the metadata of one loop to those that unrolling makes of it.
class Inheritance {
public:
  explicit Inheritance(const Loop &loop) : id(loop.getLoopID()) {}

  void toRemainder(Loop &heir) const {
    follow(LLVMLoopUnrollFollowupRemainder, heir);
    if (id && findOptionMDForLoopID(id, UC_HINT_SETTLED))
      uc_set_flag(wrap(&heir), UC_HINT_SETTLED);
  }

  // Returns whether a pragma has said what comes next.
  bool toUnrolled(Loop &heir) const { return follow(LLVMLoopUnrollFollowupUnrolled, heir); }

private:
  bool follow(const char *part, Loop &heir) const {
    std::optional<MDNode *> next = makeFollowupLoopID(id, {LLVMLoopUnrollFollowupAll, part});
    if (next)
      heir.setLoopID(*next);
    return next.has_value();
  }

  MDNode *id;
};

} // namespace

struct uc_unroller {
  uc_unroller(FunctionContext &in, Loop &loop) : in(in), loop(loop) {}

  uc_obstacle measure(uc_point point) {
    if (isReservedForJam(loop))
      return UC_JAMMED;
    if (!loop.isLoopSimplifyForm())
      return UC_IRREGULAR;
    wanted = preferencesAt(point, in, loop);
    CodeMetrics::collectEphemeralValues(&loop, &in.assumptions(), onlyAssumed);
    body = std::make_unique<UnrollCostEstimator>(&loop, in.target(), onlyAssumed,
                                                 wanted.unrolling.BEInsns);
    return !body->canUnroll()          ? UC_UNCOPYABLE
           : body->NumInlineCandidates ? UC_AWAITS_INLINING
                                       : UC_NO_OBSTACLE;
  }

  void countTrips() {
    trips = exactTrips(loop, in.evolution());
    if (trips.exact)
      return;
    trips.max = in.evolution().getSmallConstantMaxTripCount(&loop);
    runsAllOrNone = in.evolution().isBackedgeTakenCountMaxOrZero(&loop);
  }

  // Threads that must stay together cannot part ways in a remainder loop.
  bool mayHaveRemainder() const { return body->ConvergenceAllowsRuntime; }

  bool peel(const uc_unrolling &step) {
    ValueToValueMapTy copies;
    if (!canPeel(&loop))
      return false;
    OptimizationRemark remark("loop-unroll", "Peeled", loop.getStartLoc(), loop.getHeader());
    if (!compat::peel(&loop, step.peel, step.peel_last, &in.loops(), &in.evolution(),
                      in.dominators(), &in.assumptions(), true, copies))
      return false;
    in.remarks().emit([&] {
      return remark << "moved " << ore::NV("PeelCount", step.peel) << " of the loop's iterations "
                    << (step.peel_last ? "behind" : "ahead of") << " it";
    });
    simplifyLoopAfterUnroll(&loop, true, &in.loops(), &in.evolution(), &in.dominators(),
                            &in.assumptions(), &in.target());
    return true;
  }

  UnrollLoopOptions optionsFor(const uc_unrolling &step) const {
    bool dividesEvenly = trips.exact || trips.multiple % step.count == 0;
    UnrollLoopOptions options = {};
    options.Count = step.count;
    options.Runtime = step.runtime && !dividesEvenly && mayHaveRemainder();
    options.UnrollRemainder = step.unroll_remainder;
    options.AllowExpensiveTripCount = step.expensive;
    options.Force = step.force;
    options.ForgetAllSCEV = ForgetSCEVInLoopUnroll;
    options.Heart = getLoopConvergenceHeart(&loop);
    compat::handOn(wanted.unrolling, options);
    return options;
  }

  uc_outcome carryOut(const uc_unrolling &step) {
    bool isFinal = step.final;
    if (step.peel) {
      if (!peel(step))
        return UC_UNCHANGED;
    } else {
      Inheritance metadata(loop);
      Loop *remainder = nullptr;
      LoopUnrollResult result = UnrollLoop(&loop, optionsFor(step), &in.loops(), &in.evolution(),
                                           &in.dominators(), &in.assumptions(), &in.target(),
                                           &in.remarks(), true, &remainder, in.aliases());
      if (remainder)
        metadata.toRemainder(*remainder);
      if (result != LoopUnrollResult::PartiallyUnrolled)
        return result == LoopUnrollResult::FullyUnrolled ? UC_GONE : UC_UNCHANGED;
      isFinal &= !metadata.toUnrolled(loop);
    }
    if (isFinal)
      loop.setLoopAlreadyUnrolled();
    return UC_RESHAPED;
  }

  FunctionContext &in;
  Loop &loop;
  Preferences wanted;
  SmallPtrSet<const Value *, 32> onlyAssumed; // Values that serve assumptions alone cost nothing.
  std::unique_ptr<UnrollCostEstimator> body;
  uc_trips trips = {};
  bool runsAllOrNone = false; // Of the iterations that `trips.max` allows.
};

uc_unroller *uc_unroller_new(uc_function *function, uc_loop *loop, uc_point point,
                             uc_facts *facts) {
  auto *self = new uc_unroller(context(function), unwrap(loop));
  *facts = {};
  facts->obstacle = self->measure(point);
  if (!facts->obstacle)
    uc_stop_waiting(self, facts);
  return self;
}

void uc_unroller_free(uc_unroller *unroller) { delete unroller; }

void uc_stop_waiting(uc_unroller *self, uc_facts *facts) {
  self->countTrips();
  Loop &loop = self->loop;
  auto *back = dyn_cast<BranchInst>(loop.getLoopLatch()->getTerminator());
  *facts = {};
  facts->is_rigid = !back || loop.getHeader()->hasAddressTaken() ||
                    (back->isConditional() && !loop.isRotatedForm());
  facts->tests_first = uc_tests_first(wrap(&loop));
  facts->size = self->body->getRolledLoopSize();
  facts->control_size = self->wanted.unrolling.BEInsns;
  facts->trips = self->trips;
  self->wanted.pairWith(facts->limits, [](auto &limit, auto preference) { limit = preference; });
  // Where size counts, whatever does not grow the loop is still allowed.
  if (self->in.for_size)
    facts->limits.threshold = std::max(facts->limits.threshold, facts->size + 1);
}

uc_counting uc_counting_of(uc_unroller *self) {
  Loop &loop = self->loop;
  ScalarEvolution &evolution = self->in.evolution();
  if (!loop.isRotatedForm())
    return UC_UNROTATED;
  const SCEV *repeats = evolution.getExitCount(&loop, loop.getLoopLatch());
  if (isa<SCEVCouldNotCompute>(repeats) || !self->mayHaveRemainder())
    return UC_UNCOUNTABLE;
  if (self->trips.early_exits && !compat::unrollsMultiExit(self->wanted.unrolling))
    return UC_EXITS_EARLY;
  bool isCostly = compat::expander<SCEVExpander>(evolution).isHighCostExpansion(
      evolution.getAddExpr(repeats, evolution.getOne(repeats->getType())), &loop,
      compat::expansionBudget(self->wanted.unrolling), &self->in.target(),
      loop.getLoopPreheader()->getTerminator());
  return isCostly ? UC_COSTLY_TO_COUNT : UC_COUNTABLE;
}

// LLVM writes its answer into the preferences that it is given.
uc_unrolling uc_ask_llvm(uc_unroller *self, const uc_limits *limits) {
  FunctionContext &in = self->in;
  Preferences asked = self->wanted;
  asked.pairWith(*limits, [](auto limit, auto &preference) { preference = limit; });
  auto &[unrolling, peeling] = asked;
  unrolling.AllowRemainder &= self->mayHaveRemainder();
  bool usesBound = false;
  bool isExplicit = computeUnrollCount(
      &self->loop, in.target(), in.dominators(), &in.loops(), &in.assumptions(), in.evolution(),
      self->onlyAssumed, &in.remarks(), self->trips.exact, self->trips.max, self->runsAllOrNone,
      self->trips.multiple, *self->body, unrolling, peeling, usesBound);

  uc_unrolling step = {};
  step.count = unrolling.Count;
  step.runtime = unrolling.Runtime;
  step.unroll_remainder = unrolling.UnrollRemainder;
  step.expensive = unrolling.AllowExpensiveTripCount;
  step.force = unrolling.Force;
  step.peel = step.count ? peeling.PeelCount : 0;
  step.peel_last = step.peel && compat::peelsLast(peeling);
  step.final = step.peel ? peeling.PeelProfiledIterations : isExplicit;
  return step;
}

uc_outcome uc_apply(uc_unroller *self, const uc_unrolling *step) {
  uc_outcome outcome = step->peel || step->count ? self->carryOut(*step) : UC_UNCHANGED;
  self->in.changed |= outcome != UC_UNCHANGED;
  return outcome;
}
