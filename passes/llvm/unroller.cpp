// Asks LLVM's unroller what it would do, and has it unroll or peel. Given clang's own limits, the
// result is clang's to the byte, which also depends on the order of the questions put to SCEV.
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

struct uc_unroller {
  uc_unroller(FunctionContext &in, Loop &loop) : in(in), loop(loop) {}

  FunctionContext &in;
  Loop &loop;
  TargetTransformInfo::UnrollingPreferences unrolling = {};
  TargetTransformInfo::PeelingPreferences peeling = {};
  SmallPtrSet<const Value *, 32> ephemeral;
  std::unique_ptr<UnrollCostEstimator> size;
  uc_trips trips = {};
  bool maxOrZero = false;
};

static bool awaitsJam(const Loop *loop) {
  return loop && hasUnrollAndJamTransformation(loop) == TM_ForcedByUser;
}

static void gatherPreferences(uc_unroller &self, uc_point point) {
  FunctionContext &in = self.in;
  std::optional<bool> offIfEarly, peels;
  if (point == UC_EARLY) {
    offIfEarly = false;
    peels = true;
  } else if (in.profile() && in.profile()->hasHugeWorkingSetSize()) {
    peels = false;
  }
  self.unrolling = gatherUnrollingPreferences(
      &self.loop, in.evolution(), in.target(), in.frequencies(), in.profile(), in.remarks(),
      in.session->level, {}, {}, offIfEarly, offIfEarly, offIfEarly, {});
  self.peeling =
      gatherPeelingPreferences(&self.loop, in.evolution(), in.target(), peels, offIfEarly, true);
}

static uc_obstacle inspect(uc_unroller &self, uc_point point) {
  Loop &loop = self.loop;
  if (hasUnrollTransformation(&loop) != TM_ForcedByUser &&
      (awaitsJam(&loop) || awaitsJam(loop.getParentLoop())))
    return UC_JAMMED;
  if (!loop.isLoopSimplifyForm())
    return UC_IRREGULAR;
  gatherPreferences(self, point);
  CodeMetrics::collectEphemeralValues(&loop, &self.in.assumptions(), self.ephemeral);
  self.size = std::make_unique<UnrollCostEstimator>(&loop, self.in.target(), self.ephemeral,
                                                    self.unrolling.BEInsns);
  if (!self.size->canUnroll())
    return UC_UNCOPYABLE;
  return self.size->NumInlineCandidates ? UC_AWAITS_INLINING : UC_NO_OBSTACLE;
}

static uc_limits limitsOf(const uc_unroller &self) {
  const auto &wanted = self.unrolling;
  uc_limits limits = {};
  // For size, LLVM allows what does not grow the loop.
  limits.threshold = std::max<unsigned>(wanted.Threshold,
                                        self.in.for_size ? self.size->getRolledLoopSize() + 1 : 0);
  limits.partial_threshold = wanted.PartialThreshold;
  limits.full_max_count = wanted.FullUnrollMaxCount;
  limits.max_count = wanted.MaxCount;
  limits.max_upper_bound = wanted.MaxUpperBound;
  limits.partial = wanted.Partial;
  limits.runtime = wanted.Runtime;
  limits.remainder = wanted.AllowRemainder;
  limits.peel = self.peeling.AllowPeeling;
  limits.upper_bound = wanted.UpperBound;
  return limits;
}

void uc_stop_waiting(uc_unroller *self, uc_facts *facts) {
  Loop &loop = self->loop;
  ScalarEvolution &evolution = self->in.evolution();
  self->trips = exactTrips(loop, evolution);
  if (!self->trips.exact) {
    self->trips.max = evolution.getSmallConstantMaxTripCount(&loop);
    self->maxOrZero = evolution.isBackedgeTakenCountMaxOrZero(&loop);
  }
  BasicBlock *header = loop.getHeader();
  auto *latch = dyn_cast<BranchInst>(loop.getLoopLatch()->getTerminator());
  *facts = {};
  facts->is_rigid =
      !latch || header->hasAddressTaken() || (latch->isConditional() && !loop.isRotatedForm());
  facts->tests_first = uc_tests_first(wrap(&loop));
  facts->size = self->size->getRolledLoopSize();
  facts->control_size = self->unrolling.BEInsns;
  facts->trips = self->trips;
  facts->limits = limitsOf(*self);
}

uc_unroller *uc_unroller_new(uc_function *function, uc_loop *loop, uc_point point,
                             uc_facts *facts) {
  auto *self = new uc_unroller(context(function), unwrap(loop));
  *facts = {};
  facts->obstacle = inspect(*self, point);
  if (!facts->obstacle)
    uc_stop_waiting(self, facts);
  return self;
}

uc_counting uc_counting_of(uc_unroller *self) {
  Loop &loop = self->loop;
  ScalarEvolution &evolution = self->in.evolution();
  if (!loop.isRotatedForm())
    return UC_UNROTATED;
  const SCEV *repeats = evolution.getExitCount(&loop, loop.getLoopLatch());
  if (isa<SCEVCouldNotCompute>(repeats) || !self->size->ConvergenceAllowsRuntime)
    return UC_UNCOUNTABLE;
  if (self->trips.early_exits && !compat::unrollsMultiExit(self->unrolling))
    return UC_EXITS_EARLY;
  bool isCostly = compat::expander<SCEVExpander>(evolution).isHighCostExpansion(
      evolution.getAddExpr(repeats, evolution.getOne(repeats->getType())), &loop,
      compat::expansionBudget(self->unrolling), &self->in.target(),
      loop.getLoopPreheader()->getTerminator());
  return isCostly ? UC_COSTLY_TO_COUNT : UC_COUNTABLE;
}

void uc_unroller_free(uc_unroller *unroller) { delete unroller; }

uc_unrolling uc_ask_llvm(uc_unroller *self, const uc_limits *limits) {
  FunctionContext &in = self->in;
  bool remainderIsLegal = self->size->ConvergenceAllowsRuntime;
  auto unrolling = self->unrolling;
  auto peeling = self->peeling;
  unrolling.Threshold = limits->threshold;
  unrolling.PartialThreshold = limits->partial_threshold;
  unrolling.FullUnrollMaxCount = limits->full_max_count;
  unrolling.MaxCount = limits->max_count;
  unrolling.MaxUpperBound = limits->max_upper_bound;
  unrolling.Partial = limits->partial;
  unrolling.Runtime = limits->runtime;
  unrolling.AllowRemainder = limits->remainder && remainderIsLegal;
  unrolling.UpperBound = limits->upper_bound;
  peeling.AllowPeeling = limits->peel;

  uc_unrolling step = {};
  bool usesBound = false;
  step.final = computeUnrollCount(&self->loop, in.target(), in.dominators(), &in.loops(),
                                  &in.assumptions(), in.evolution(), self->ephemeral, &in.remarks(),
                                  self->trips.exact, self->trips.max, self->maxOrZero,
                                  self->trips.multiple, *self->size, unrolling, peeling, usesBound);
  step.count = unrolling.Count;
  step.runtime = unrolling.Runtime;
  step.unroll_remainder = unrolling.UnrollRemainder;
  step.expensive = unrolling.AllowExpensiveTripCount;
  step.force = unrolling.Force;
  if (step.count && peeling.PeelCount) {
    step.peel = peeling.PeelCount;
    step.peel_last = compat::peelsLast(peeling);
    step.final = peeling.PeelProfiledIterations;
  }
  return step;
}

static uc_outcome peel(uc_unroller &self, const uc_unrolling &step) {
  FunctionContext &in = self.in;
  Loop *loop = &self.loop;
  if (!canPeel(loop))
    return UC_UNCHANGED;
  in.remarks().emit([&] {
    return OptimizationRemark("loop-unroll", "Peeled", loop->getStartLoc(), loop->getHeader())
           << " peeled loop by " << ore::NV("PeelCount", step.peel) << " iterations";
  });
  ValueToValueMapTy copies;
  if (!compat::peel(loop, step.peel, step.peel_last, &in.loops(), &in.evolution(), in.dominators(),
                    &in.assumptions(), true, copies))
    return UC_UNCHANGED;
  simplifyLoopAfterUnroll(loop, true, &in.loops(), &in.evolution(), &in.dominators(),
                          &in.assumptions(), &in.target());
  if (step.final)
    loop->setLoopAlreadyUnrolled();
  return UC_RESHAPED;
}

// Gives a loop the metadata that the original's pragmas hold in store for it, if any.
static bool passOn(MDNode *original, const char *part, Loop *heir) {
  std::optional<MDNode *> id = makeFollowupLoopID(original, {LLVMLoopUnrollFollowupAll, part});
  if (id)
    heir->setLoopID(*id);
  return id.has_value();
}

static uc_outcome unroll(uc_unroller &self, const uc_unrolling &step) {
  FunctionContext &in = self.in;
  UnrollLoopOptions options = {};
  options.Count = step.count;
  options.Force = step.force;
  options.Runtime = step.runtime && self.size->ConvergenceAllowsRuntime && !self.trips.exact &&
                    self.trips.multiple % step.count != 0;
  options.AllowExpensiveTripCount = step.expensive;
  options.UnrollRemainder = step.unroll_remainder;
  options.ForgetAllSCEV = ForgetSCEVInLoopUnroll;
  options.Heart = getLoopConvergenceHeart(&self.loop);
  compat::handOn(self.unrolling, options);

  MDNode *original = self.loop.getLoopID();
  Loop *remainder = nullptr;
  LoopUnrollResult result =
      UnrollLoop(&self.loop, options, &in.loops(), &in.evolution(), &in.dominators(),
                 &in.assumptions(), &in.target(), &in.remarks(), true, &remainder, in.aliases());
  if (result == LoopUnrollResult::Unmodified)
    return UC_UNCHANGED;
  if (remainder) {
    passOn(original, LLVMLoopUnrollFollowupRemainder, remainder);
    if (original && findOptionMDForLoopID(original, UC_HINT_SETTLED))
      uc_set_flag(wrap(remainder), UC_HINT_SETTLED);
  }
  if (result == LoopUnrollResult::FullyUnrolled)
    return UC_GONE;
  if (!passOn(original, LLVMLoopUnrollFollowupUnrolled, &self.loop) && step.final)
    self.loop.setLoopAlreadyUnrolled();
  return UC_RESHAPED;
}

uc_outcome uc_apply(uc_unroller *self, const uc_unrolling *step) {
  uc_outcome outcome = step->peel    ? peel(*self, *step)
                       : step->count ? unroll(*self, *step)
                                     : UC_UNCHANGED;
  self->in.changed |= outcome != UC_UNCHANGED;
  return outcome;
}
