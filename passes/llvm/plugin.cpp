// The pass plugin's entry point: where in LLVM's pipeline each stage runs.
#include "passes/hints.h"
#include "passes/instrument/trip_counts.h"
#include "passes/llvm/compat.h"
#include "passes/llvm/passes.h"
#include "passes/llvm/remarks.h"
#include "passes/llvm/scalar.h"
#include "passes/llvm/stamp.h"
#include "passes/nests/stage.h"
#include "passes/remarks/verdicts.h"
#include "passes/rounding/rounding.h"
#include "passes/stages.h"
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Scalar/GVN.h>

using namespace llvm;
using namespace uclang;

namespace {

struct StartPass : PassInfoMixin<StartPass> {
  explicit StartPass(Session &session) : session(session) {}
  static bool isRequired() { return true; }
  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    session.explaining = remarksAreRead(module.getContext());
    bool changed = stampFromPolicy(module, session.explaining);
    if (changed)
      uc_verdicts_expect_ir(session.verdicts);
    for (const uc_site &site : sitesOf(module)) {
      session.nests_wait |= uc_has_nest_request(&site.settings);
      if (session.explaining)
        uc_verdicts_expect(session.verdicts, &site);
    }
    return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
  Session &session;
};

struct ChooseVariantsPass : PassInfoMixin<ChooseVariantsPass> {
  static bool isRequired() { return true; }
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    return chooseVariants(function) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

struct EndPass : PassInfoMixin<EndPass> {
  explicit EndPass(Session &session) : session(session) {}
  static bool isRequired() { return true; }
  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    publishVerdicts(session, module);
    removeStamps(module);
    for (Function &function : module)
      removeHints(function);
    return PreservedAnalyses::all();
  }

  static void removeHints(Function &function) {
    auto isOurs = [](const Metadata *property) {
      return propertyName(property).starts_with(UC_HINT);
    };
    replaceLoopIDs(function,
                   [&](MDNode *id) { return editLoopID(function.getContext(), id, isOurs); });
    unmarkScalarCode(function);
  }
  Session &session;
};

// The part of LLVM's late pipeline that shapes loops, for a ThinLTO compile, which lacks it.
void finishEarly(uc_function *function) {
  if (!uc_must_finish(function))
    return;
  Session &session = context(function).owner();
  uc_before_vectorizer(function);
  std::string pipeline = "loop(loop-rotate,loop-deletion),inject-tli-mappings,loop-vectorize<";
  pipeline += session.forced_only ? "" : "no-";
  pipeline += "interleave-forced-only;";
  pipeline += session.vectorizes ? "no-" : "";
  pipeline += "vectorize-forced-only>,instcombine<no-verify-fixpoint>,simplifycfg,loop-unroll";
  uc_run_passes(function, pipeline.c_str());
}

void planAndApply(uc_function *function) {
  if (!function->session->in_trial)
    uc_plan_function(function);
  uc_apply_plans(function);
}

// Spares builds without a profile the loop analysis that StagePass would ask for.
struct ColdPass : StagePass {
  explicit ColdPass(Session &session) : StagePass(session, uc_mark_cold_loops) {}
  PreservedAnalyses run(Function &function, FunctionAnalysisManager &manager) {
    session.analyses = &manager;
    return function.hasProfileData() ? StagePass::run(function, manager) : PreservedAnalyses::all();
  }
};

void addStage(ModulePassManager &passes, Session &session, void (*stage)(uc_function *)) {
  passes.addPass(createModuleToFunctionPassAdaptor(StagePass(session, stage)));
}

// From here on, no pass waits for the nest stage.
struct NestsDonePass : PassInfoMixin<NestsDonePass> {
  explicit NestsDonePass(Session &session) : session(session) {}
  static bool isRequired() { return true; }
  PreservedAnalyses run(Module &, ModuleAnalysisManager &) {
    session.nests_wait = false;
    return PreservedAnalyses::all();
  }
  Session &session;
};

// Polly cannot see through a memset that stands for a row, nor reorder iterations that hand each
// other loaded values. So a waiting nest is spared the two passes that make these.
bool suitsNests(Session &session, StringRef pass, const Any &unit) {
  if (pass == "LoopIdiomRecognizePass") {
    auto *loop = const_cast<Loop *>(any_cast<const Loop *>(unit));
    FunctionContext in(session, *loop->getHeader()->getParent(), *session.analyses);
    return !uc_awaits_nest_stage(&in, wrap(loop));
  }
  if (pass != "GVNPass")
    return true;
  auto &function = const_cast<Function &>(*any_cast<const Function *>(unit));
  FunctionContext in(session, function, *session.analyses);
  if (!uc_has_waiting_nest(&in))
    return true;
  GVNPass modest(GVNOptions().setPRE(false).setLoadPRE(false));
  session.analyses->invalidate(function, modest.run(function, *session.analyses));
  return false;
}

// LLVM offers no way to replace a pass, but lets a callback skip one.
bool shouldRun(Session &session, StringRef pass, const Any &unit) {
  if (!session.level)
    return true;
  if (session.nests_wait && session.analyses && !suitsNests(session, pass, unit))
    return false;
  if (pass == "SLPVectorizerPass")
    return !holdsScalarCode(*any_cast<const Function *>(unit));
  if (pass == "LoopFullUnrollPass") {
    markIfScalar(*any_cast<const Loop *>(unit));
    session.skippedEarlyUnroller = true;
    return false;
  }
  if (pass != "LoopUnrollPass" || !session.analyses)
    return true;
  auto &function = const_cast<Function &>(*any_cast<const Function *>(unit));
  if (!function.hasOptNone())
    unrollLate(session, function, *session.analyses);
  return false;
}

} // namespace

void uclang::registerCallbacks(const std::shared_ptr<Session> &owner) {
  Session &session = *owner;
  PassBuilder &builder = session.builder;
  if (PassInstrumentationCallbacks *instrumentation = builder.getPassInstrumentationCallbacks()) {
    keepStamps(*instrumentation);
    instrumentation->registerShouldRunOptionalPassCallback(
        [owner](StringRef pass, const Any &unit) { return shouldRun(*owner, pass, unit); });
  }

  builder.registerPipelineStartEPCallback([owner](ModulePassManager &passes, OptimizationLevel at) {
    owner->optimization = at;
    owner->level = at.getSpeedupLevel();
    passes.addPass(StartPass(*owner));
  });
  builder.registerPeepholeEPCallback([&session](FunctionPassManager &passes, OptimizationLevel) {
    if (session.level)
      passes.addPass(ColdPass(session));
  });
  builder.registerLoopOptimizerEndEPCallback(
      [&session](LoopPassManager &passes, OptimizationLevel) {
        if (session.level)
          passes.addPass(EarlyUnrollPass(session));
      });
  builder.registerOptimizerEarlyEPCallback(compat::withPhase(
      [&session](ModulePassManager &passes, OptimizationLevel, ThinOrFullLTOPhase phase) {
        if (!session.level)
          return;
        if (!session.in_trial) {
          passes.addPass(createModuleToFunctionPassAdaptor(ChooseVariantsPass()));
          addStage(passes, session, uc_instrument_trip_counts);
          addStage(passes, session, uc_hint_at_nests);
          addStage(passes, session, uc_pin_for_policy);
          addStage(passes, session, uc_transform_nests);
          passes.addPass(NestsDonePass(session));
        }
        addStage(passes, session, planAndApply);
        if (phase == ThinOrFullLTOPhase::ThinLTOPreLink)
          addStage(passes, session, finishEarly);
      }));
  builder.registerVectorizerStartEPCallback(
      [&session](FunctionPassManager &passes, OptimizationLevel) {
        if (session.level)
          passes.addPass(StagePass(session, uc_before_vectorizer));
      });
  builder.registerOptimizerLastEPCallback(compat::withPhase(
      [&session](ModulePassManager &passes, OptimizationLevel, ThinOrFullLTOPhase phase) {
        if (session.level && (phase == ThinOrFullLTOPhase::ThinLTOPreLink ||
                              phase == ThinOrFullLTOPhase::FullLTOPreLink)) {
          session.for_link = true;
          addStage(passes, session, uc_seal_loops);
        }
        if (!session.in_trial)
          passes.addPass(EndPass(session));
      }));
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "uclang", "",
          [](PassBuilder &builder) { registerCallbacks(std::make_shared<Session>(builder)); }};
}
