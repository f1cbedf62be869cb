// Compiles scratch copies of a nest with the pipeline that the real function is about to meet. Each
// copy lives in an LLVMContext of its own, so that no remark, name or metadata leaks out of it.
#include "passes/hints.h"
#include "passes/llvm/extract.h"
#include "passes/llvm/listing.h"
#include "passes/llvm/passes.h"
#include "passes/llvm/weights.h"
#include "passes/stages.h"
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Scalar/IndVarSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;
using namespace uclang;

struct uc_trial {
  Session &session;
  SmallString<0> bitcode;
  DenseMap<const BasicBlock *, unsigned> blockIndex;
};

namespace {

// Swallows all diagnostics, noting errors and what the vectorizer reports.
struct Listener final : DiagnosticHandler {
  explicit Listener(uc_machine_code &code) : code(code) {}
  bool isPassedOptRemarkEnabled(StringRef pass) const override { return pass == "loop-vectorize"; }
  bool isMissedOptRemarkEnabled(StringRef pass) const override { return pass == "loop-vectorize"; }
  bool isAnyRemarkEnabled() const override { return true; }
  bool handleDiagnostics(const DiagnosticInfo &diagnostic) override {
    const auto *remark = dyn_cast<DiagnosticInfoOptimizationBase>(&diagnostic);
    code.is_vectorizable |= remark && remark->getRemarkName() == "VectorizationNotBeneficial";
    if (!remark || !remark->isPassed() || remark->getRemarkName() != "Vectorized")
      return true;
    code.vectorized_loops++;
    for (const auto &argument : remark->getArgs())
      if (argument.Key == "VectorizationFactor")
        code.width = to_integer(argument.Val, code.width) ? code.width : 0; // 0 if scalable
      else if (argument.Key == "InterleaveCount")
        to_integer(argument.Val, code.interleave);
    return true;
  }
  uc_machine_code &code;
};

void setMarks(const uc_trial &trial, Function &function, ArrayRef<uc_mark> marks) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  auto blocks = to_vector(make_pointer_range(function));
  for (const uc_mark &mark : marks) {
    Loop *loop = loops.getLoopFor(blocks[trial.blockIndex.lookup(unwrap(mark.loop).getHeader())]);
    if (StringRef(mark.name) != UC_HINT_ASSUMED_TRIPS)
      uc_set_hint(wrap(loop), mark.name, mark.value);
    else if (!getLoopEstimatedTripCount(loop))
      weighExits(*loop, mark.value);
  }
}

void optimize(const Session &real, TargetMachine &machine, Module &module, uc_point point) {
  PipelineTuningOptions tuning;
  tuning.LoopUnrolling = tuning.LoopInterleaving = !real.forced_only;
  tuning.LoopVectorization = real.vectorizes;
  tuning.SLPVectorization = real.vectorizesStraightCode;
  tuning.CallGraphProfile = false;
  PassInstrumentationCallbacks instrumentation;
  PassBuilder builder(&machine, tuning, std::nullopt, &instrumentation);
  auto session = std::make_shared<Session>(builder);
  session->optimization = real.optimization;
  session->level = real.level;
  session->trialMachine = real.trialMachine;
  session->forced_only = real.forced_only;
  session->vectorizes = real.vectorizes;
  session->hasTuning = session->in_trial = true;
  registerCallbacks(session);

  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);

  ModulePassManager passes;
  if (point == UC_EARLY) {
    LoopPassManager unrolling;
    unrolling.addPass(IndVarSimplifyPass());
    unrolling.addPass(EarlyUnrollPass(*session));
    passes.addPass(
        createModuleToFunctionPassAdaptor(createFunctionToLoopPassAdaptor(std::move(unrolling))));
    passes.addPass(createModuleToFunctionPassAdaptor(StagePass(*session, uc_clean_up, true)));
  }
  passes.addPass(
      builder.buildModuleOptimizationPipeline(real.optimization, ThinOrFullLTOPhase::None));
  passes.addPass(createModuleToFunctionPassAdaptor(StagePass(*session, weighBranches, true)));
  passes.run(module, modules);
}

} // namespace

uc_trial *uc_trial_new(uc_function *function, uc_loop *nest) {
  FunctionContext &in = context(function);
  if (!in.machine())
    return nullptr;
  Extract extract = extractNest(in, nest ? &unwrap(nest) : nullptr);
  if (!extract.module)
    return nullptr;
  auto *trial = new uc_trial{in.owner(), {}, std::move(extract.blockIndex)};
  BitcodeWriter writer(trial->bitcode);
  writer.writeModule(*extract.module);
  writer.writeStrtab();
  return trial;
}

void uc_trial_free(uc_trial *trial) { delete trial; }

const uc_machine_code *uc_trial_run(uc_trial *trial, const uc_mark *marks, size_t markCount,
                                    uc_point point, bool needsVectors, uc_pool *pool) {
  auto *code = UC_NEW(pool, uc_machine_code, 1);
  LLVMContext context;
  context.setDiscardValueNames(true);
  context.setDiagnosticHandler(std::make_unique<Listener>(*code));
  auto parsed = expectedToOptional(parseBitcodeFile({trial->bitcode, ""}, context));
  if (!parsed)
    return nullptr;
  Module &module = **parsed;
  TargetMachine &machine = *trial->session.trialMachine;
  setMarks(*trial, *module.getFunction("nest"), {marks, markCount});
  optimize(trial->session, machine, module, point);
  if (needsVectors && !code->vectorized_loops)
    return nullptr;
  for (const Function &each : module)
    if (!each.use_empty()) {
      code->reduces_floats |= each.getIntrinsicID() == Intrinsic::vector_reduce_fadd;
      code->has_scalar_multiply_add |=
          each.getIntrinsicID() == Intrinsic::fmuladd && !each.getReturnType()->isVectorTy();
    }
  bool listed = listMachineCode(machine, module, pool, *code);
  return listed && !context.getDiagHandlerPtr()->HasErrors ? code : nullptr;
}
