// The pass plugin's entry point: where in LLVM's pipeline each stage runs.
#include "passes/growth/allot.h"
#include "passes/growth/ledger.h"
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
#include "passes/transform/copies/calls.h"
#include "passes/unroll/intercept.h"
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Scalar/GVN.h>

using namespace llvm;
using namespace uclang;

namespace {

struct StartPass : PassInfoMixin<StartPass> {
  explicit StartPass(Session &session) : session(session) {}
  static bool isRequired() { return true; }
  PreservedAnalyses run(Module &module, ModuleAnalysisManager &manager) {
    session.has_ended = false;
    session.explaining = remarksAreRead(module.getContext());
    bool changed = stampFromPolicy(module, session.explaining);
    if (changed)
      uc_verdicts_expect_ir(session.verdicts);
    for (const uc_site &site : sitesOf(module)) {
      session.nests_wait |= uc_has_nest_request(&site.settings);
      if (session.explaining)
        uc_verdicts_expect(session.verdicts, &site);
    }
    if (!session.in_rehearsal)
      allotGrowth(module, manager);
    return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }

  void allotGrowth(Module &module, ModuleAnalysisManager &manager) {
    uc_claims_free(std::exchange(session.claims, nullptr));
    for (const uc_site &site : sitesSetting(module, UC_MAX_GROWTH))
      uc_note_growth_limit(&session, &site);
    if (!session.claims)
      return;
    session.analyses = &manager.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
    uc_allot_growth(&session, wrap(&module));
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
    if (std::exchange(session.has_ended, true))
      return PreservedAnalyses::all();
    publishVerdicts(session, module);
    removeStamps(module);
    for (Function &function : module) {
      if (session.for_link && holdsScalarCode(function))
        session.scalarFunctions.insert(function.getName());
      removeHints(function);
    }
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

struct CallsPass : PassInfoMixin<CallsPass> {
  CallsPass(Session &session, uc_call_round round) : session(session), round(round) {}
  PreservedAnalyses run(Module &module, ModuleAnalysisManager &manager) {
    session.analyses = &manager.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
    session.readTuning();
    return uc_specialize_calls(&session, wrap(&module), round) ? PreservedAnalyses::none()
                                                               : PreservedAnalyses::all();
  }
  Session &session;
  uc_call_round round;
};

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

// Carries out what uc_handling_of says of one of LLVM's passes.
bool shouldRun(Session &session, StringRef pass, const Any &unit) {
  const auto *const *onLoop = any_cast<const Loop *>(&unit);
  const auto *const *onFunction = any_cast<const Function *>(&unit);
  if (!session.level || !session.analyses || !(onLoop || onFunction))
    return true;
  auto *loop = const_cast<Loop *>(onLoop ? *onLoop : nullptr);
  auto &function = const_cast<Function &>(onLoop ? *loop->getHeader()->getParent() : **onFunction);
  FunctionAnalysisManager &analyses = *session.analyses;
  FunctionContext in(session, function, analyses);
  switch (uc_handling_of(SmallString<64>(pass).c_str(), &in, wrap(loop))) {
  case UC_RUN:
    return true;
  case UC_SKIP:
    break;
  case UC_SKIP_SCALAR_CODE:
    return !holdsScalarCode(function) && !session.scalarFunctions.contains(function.getName());
  case UC_RUN_WITHOUT_PRE:
    analyses.invalidate(
        function, GVNPass(GVNOptions().setPRE(false).setLoadPRE(false)).run(function, analyses));
    break;
  case UC_UNROLL_EARLY:
    markIfScalar(*loop);
    session.skippedEarlyUnroller = true;
    break;
  case UC_UNROLL_LATE:
    if (!function.hasOptNone())
      unrollLate(session, function, analyses);
    break;
  }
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
          passes.addPass(CallsPass(session, UC_BEFORE_PLANNING));
          addStage(passes, session, uc_instrument_trip_counts);
          addStage(passes, session, uc_hint_at_nests);
          addStage(passes, session, uc_pin_for_policy);
          addStage(passes, session, uc_transform_nests);
          passes.addPass(NestsDonePass(session));
        }
        addStage(passes, session, uc_plan_and_apply);
        if (!session.in_trial)
          passes.addPass(CallsPass(session, UC_AFTER_PLANNING));
        if (phase == ThinOrFullLTOPhase::ThinLTOPreLink)
          addStage(passes, session, uc_finish_for_link);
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
