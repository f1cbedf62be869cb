// Runs Polly's phases on one region of a function. Polly's own driver would take every region that
// it can, tell nobody what came of it, and put no bound on generating code.
#include "passes/polly/scop.h"
#include "passes/llvm/compat.h"
#include "passes/llvm/context.h"
#include "passes/polly/alias_scopes.h"
#include "passes/polly/locations.h"
#include <llvm/Analysis/DominanceFrontier.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/RegionInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Support/CommandLine.h>
#include <polly/CodeGen/CodeGeneration.h>
#include <polly/CodeGen/IslAst.h>
#include <polly/CodePreparation.h>
#include <polly/DeLICM.h>
#include <polly/DependenceInfo.h>
#include <polly/ForwardOpTree.h>
#include <polly/ScopBuilder.h>
#include <polly/Simplify.h>

using namespace llvm;
using namespace uclang;

namespace {

// Polly's options belong to the process. This sets those that the user has not, while it lives.
class Options {
public:
  explicit Options(bool byStore) {
    set("polly-process-unprofitable", "true");
    // Polly would assume that a conditional call never happens,
    set("polly-allow-error-blocks", "false");
    // and reorder integer sums without dropping their promise not to overflow.
    set("polly-detect-reductions", "false");
    if (byStore)
      set("polly-stmt-granularity", "store");
  }
  Options(const Options &) = delete;
  ~Options() {
    for (cl::Option *option : changed)
      option->reset();
  }

private:
  void set(StringRef name, StringRef value) {
    cl::Option *option = cl::getRegisteredOptions().lookup(name);
    if (option && !option->getNumOccurrences() && !option->addOccurrence(0, name, value))
      changed.push_back(option);
  }
  SmallVector<cl::Option *, 4> changed;
};

uc_answer answerFor(polly::RejectReasonKind kind) {
  using Kind = polly::RejectReasonKind;
  switch (kind) {
  case Kind::FuncCall:
    return UC_NEST_CALL;
  case Kind::LoopBound:
    return UC_NEST_BOUND;
  case Kind::NonAffineAccess:
  case Kind::DifferentElementSize:
    return UC_NEST_SUBSCRIPT;
  case Kind::NoBasePtr:
  case Kind::VariantBasePtr:
  case Kind::IntToPtr:
    return UC_NEST_POINTER;
  case Kind::NonSimpleMemoryAccess:
    return UC_NEST_VOLATILE;
  case Kind::Alias:
    return UC_NEST_ALIASING;
  case Kind::NonAffBranch:
  case Kind::LoopHasNoExit:
  case Kind::LoopHasMultipleExits:
  case Kind::LoopOnlySomeLatches:
    return UC_NEST_CONTROL;
  default:
    return kind < Kind::LastCFG ? UC_NEST_CONTROL : UC_NEST_UNMODELLED;
  }
}

// The smallest region around both loops.
Region *regionAround(RegionInfo &regions, const Loop &first, const Loop &last) {
  Region *region = regions.getRegionFor(first.getHeader());
  while (!region->isTopLevelRegion() && !(region->contains(&first) && region->contains(&last))) {
    Region *parent = region->getParent();
    const bool mayGrow = region->contains(&first) && region->getExit() != parent->getExit();
    Region *grown = mayGrow ? region->getExpandedRegion() : nullptr;
    if (grown)
      parent->addSubRegion(grown, true);
    region = grown ? grown : parent;
  }
  return region;
}

// A region of loops, and what Polly's detection makes of it.
struct Candidate {
  Candidate(FunctionContext &in, const Loop &first, const Loop &last, bool byStore)
      : options(byStore), regions(prepare(in)), region(*regionAround(regions, first, last)),
        scopes(region), detection(in.dominators(), in.evolution(), in.loops(), regions,
                                  *in.aliases(), in.remarks()) {
    const Loop *parent = first.getParentLoop();
    if (region.isTopLevelRegion() || (parent && region.contains(parent)) ||
        !first.getUniqueExitBlock() || !last.getUniqueExitBlock()) {
      obstacle = UC_NEST_CONTROL;
      return;
    }
    detection.ValidRegions.insert(&region);
    if (detection.isMaxRegionInScop(region))
      return;
    obstacle = UC_NEST_UNMODELLED;
    const polly::RejectLog *log = detection.lookupRejectionLog(&region);
    if (log && log->hasErrors()) {
      const polly::RejectReason &reason = **log->begin();
      obstacle = answerFor(reason.getKind());
      line = reason.getDebugLoc() ? reason.getDebugLoc().getLine() : 0;
    }
  }

  // Polly needs the entry block to itself, for its allocas.
  static RegionInfo prepare(FunctionContext &in) {
    if (polly::runCodePreparation(in.function(), &in.dominators(), &in.loops(), nullptr)) {
      PreservedAnalyses kept = PreservedAnalyses::all();
      kept.abandon<PostDominatorTreeAnalysis>();
      kept.abandon<DominanceFrontierAnalysis>();
      in.manager->invalidate(in.function(), kept);
    }
    return RegionInfoAnalysis().run(in.function(), *in.manager);
  }

  Options options;
  RegionInfo regions;
  Region &region;
  HiddenScopes scopes;
  polly::ScopDetection detection;
  std::optional<uc_answer> obstacle;
  unsigned line = 0;
};

polly::ScopStmt &statementOf(isl_set *instances) {
  return *static_cast<polly::ScopStmt *>(isl::manage(isl_set_get_tuple_id(instances)).get_user());
}

} // namespace

struct uc_scop {
  uc_scop(uc_nest &nest, bool byStore)
      : in(context(nest.function)),
        candidate(in, unwrap(nest.loops->loop), unwrap(nest.last), byStore) {}

  FunctionContext &in;
  Candidate candidate;
  std::unique_ptr<polly::Scop> model;
  std::optional<polly::DependenceAnalysis::Result> dependences;
  std::unique_ptr<polly::IslAstInfo> ast;
  DenseMap<Loop *, MDNode *> loopIDs;
  DebugLoc location;
  bool hasEmitted = false;
};

bool uc_can_span(uc_function *function, uc_loop *first, uc_loop *last) {
  return !Candidate(context(function), unwrap(first), unwrap(last), false).obstacle;
}

uc_scop *uc_scop_new(uc_nest *nest, bool byStore, uc_answer *obstacle) {
  auto scop = std::make_unique<uc_scop>(*nest, byStore);
  FunctionContext &in = scop->in;
  Candidate &candidate = scop->candidate;
  scop->location = unwrap(nest->loops->loop).getStartLoc();
  nest->obstacle_line = candidate.line;
  *obstacle = candidate.obstacle.value_or(UC_NEST_UNMODELLED);
  if (candidate.obstacle)
    return nullptr;
  scop->model = polly::ScopBuilder(&candidate.region, in.assumptions(), *in.aliases(),
                                   in.function().getDataLayout(), in.dominators(), in.loops(),
                                   candidate.detection, in.evolution(), in.remarks())
                    .getScop();
  if (!scop->model)
    return nullptr;
  // These move scalars back into arrays, as a scalar ties all iterations together.
  polly::runSimplify(*scop->model, 0);
  polly::runForwardOpTree(*scop->model);
  polly::runDeLICM(*scop->model);
  polly::runSimplify(*scop->model, 1);
  scop->dependences.emplace(polly::runDependenceAnalysis(*scop->model));
  for (Loop *loop : in.loops().getLoopsInPreorder())
    if (candidate.region.contains(loop))
      scop->loopIDs[loop] = loop->getLoopID();
  return scop.release();
}

void uc_scop_free(uc_scop *scop) {
  FunctionContext &in = scop->in;
  const bool hasEmitted = scop->hasEmitted;
  delete scop;
  if (hasEmitted)
    in.invalidate();
}

isl_schedule *uc_scop_schedule(uc_scop *scop) { return scop->model->getScheduleTree().release(); }

isl_union_map *uc_scop_dependences(uc_scop *scop) {
  using polly::Dependences;
  if (!scop->dependences)
    return nullptr;
  const Dependences &found = scop->dependences->getDependences(Dependences::AL_Statement);
  if (!found.hasValidDependences())
    return nullptr;
  return found.getDependences(Dependences::TYPE_RAW | Dependences::TYPE_WAR | Dependences::TYPE_WAW)
      .release();
}

void uc_scop_exclude(uc_scop *scop, isl_set *parameters) {
  scop->model->addAssumption(polly::INBOUNDS, isl::manage(parameters), DebugLoc(),
                             polly::AS_RESTRICTION, nullptr);
}

isl_set *uc_scop_context(uc_scop *scop) { return scop->model->getContext().release(); }

uc_loop *uc_statement_loop(isl_set *instances, unsigned dimension) {
  return wrap(statementOf(instances).getLoopForDimension(dimension));
}

isl_map *uc_statement_access(isl_set *instances, size_t index, bool *isWrite) {
  for (const polly::MemoryAccess *access : statementOf(instances))
    if (access->isLatestArrayKind() && index-- == 0) {
      *isWrite = access->isWrite();
      return access->getLatestAccessRelation().release();
    }
  return nullptr;
}

isl_id *uc_scop_mark(uc_scop *scop, uc_loop *model) {
  Loop &loop = unwrap(model);
  isl::id mark = polly::createIslLoopAttr(scop->model->getIslCtx(), &loop);
  loop.setLoopID(scop->loopIDs.lookup(&loop));
  return mark.release();
}

bool uc_scop_prepare(uc_scop *scop, isl_schedule *schedule) {
  polly::Scop &model = *scop->model;
  if (!schedule || !scop->dependences)
    return false;
  model.setScheduleTree(isl::manage(schedule));
  model.markAsOptimized();
  scop->ast = polly::runIslAstGen(model, *scop->dependences);
  return scop->ast && !scop->ast->getAst().is_null() && !scop->ast->getRunCondition().is_null() &&
         isl_ctx_last_error(model.getIslCtx().get()) == isl_error_none;
}

bool uc_scop_emit(uc_scop *scop, bool *isChecked) {
  scop->candidate.scopes.discard();
  scop->hasEmitted = polly::runCodeGeneration(*scop->model, scop->candidate.regions, *scop->ast);
  if (!scop->hasEmitted)
    return false;
  // Polly forbids vectorizing the original, which would then be slower than without a request.
  for (auto [loop, id] : scop->loopIDs)
    loop->setLoopID(id);
  const BasicBlock *fork = scop->model->getEnteringBlock();
  while (fork->getSingleSuccessor() && fork->getSinglePredecessor())
    fork = fork->getSinglePredecessor();
  const auto *branch = cast<BranchInst>(fork->getTerminator());
  const auto *always = dyn_cast<ConstantInt>(branch->getCondition());
  declarePollyScopes(*branch->getSuccessor(0), scop->in.dominators());
  locateGeneratedCode(*branch->getSuccessor(0), scop->in.dominators(), scop->location);
  *isChecked = !always;
  return !always || always->isOne();
}
