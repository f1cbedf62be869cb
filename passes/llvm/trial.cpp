// Compiles scratch copies of a nest with the pipeline that the real function is about to meet. The
// copies live in an LLVMContext apart, so that no remark, name or metadata leaks out of them. That
// context, the pipelines and the results serve all the trials of a module.
#include "passes/cost/targets.h"
#include "passes/cost/weights.h"
#include "passes/cost/work.h"
#include "passes/hints.h"
#include "passes/llvm/extract.h"
#include "passes/llvm/listing.h"
#include "passes/llvm/passes.h"
#include "passes/llvm/scratch.h"
#include "passes/stages.h"
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/CodeGen/ReplaceWithVeclib.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Scalar/IndVarSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;
using namespace uclang;

struct uc_trial {
  TrialCompiler &compiler;
  TargetLibraryInfo library; // The real function's, which knows of -fveclib and -fno-builtin.
  DenseMap<const BasicBlock *, unsigned> blockIndex;
  SmallVector<Constant *> tables;
  SmallString<0> bitcode = {};
  BLAKE3 hash = {}; // Of the last two.

  unsigned headerOf(uc_loop *loop) const { return blockIndex.lookup(unwrap(loop).getHeader()); }
};

namespace {

// Results are remembered until they add up to this much code, which takes some 50 MB to describe.
constexpr size_t rememberedBytes = 1 << 20;

// Swallows all diagnostics, noting errors and what the vectorizer reports.
struct Listener final : DiagnosticHandler {
  bool isPassedOptRemarkEnabled(StringRef pass) const override { return pass == "loop-vectorize"; }
  bool isMissedOptRemarkEnabled(StringRef pass) const override { return pass == "loop-vectorize"; }
  bool isAnyRemarkEnabled() const override { return true; }
  bool handleDiagnostics(const DiagnosticInfo &diagnostic) override {
    const auto *remark = dyn_cast<DiagnosticInfoOptimizationBase>(&diagnostic);
    code->is_vectorizable |= remark && remark->getRemarkName() == "VectorizationNotBeneficial";
    if (!remark || !remark->isPassed() || remark->getRemarkName() != "Vectorized")
      return true;
    code->vectorized_loops++;
    for (const auto &argument : remark->getArgs())
      if (argument.Key == "VectorizationFactor")
        code->width = to_integer(argument.Val, code->width) ? code->width : 0; // 0 if scalable
      else if (argument.Key == "InterleaveCount")
        to_integer(argument.Val, code->interleave);
    return true;
  }
  uc_machine_code *code = nullptr;
};

template <typename Plain> void addTo(BLAKE3 &hash, const Plain &value) {
  hash.update(ArrayRef(reinterpret_cast<const uint8_t *>(&value), sizeof(Plain)));
}

// No code is emitted for what is `available_externally`, so a table adds nothing to the size.
void fillTables(Module &module, ArrayRef<Constant *> tables) {
  for (GlobalVariable &empty : make_early_inc_range(module.globals())) {
    if (!empty.isConstant() || empty.hasInitializer())
      continue;
    auto *table = new GlobalVariable(module, tables.front()->getType(), true,
                                     GlobalValue::AvailableExternallyLinkage, tables.front());
    table->copyAttributesFrom(&empty);
    table->takeName(&empty);
    empty.replaceAllUsesWith(table);
    empty.eraseFromParent();
    tables = tables.drop_front();
  }
}

void setMarks(const uc_trial &trial, Function &function, ArrayRef<uc_mark> marks) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  auto blocks = to_vector(make_pointer_range(function));
  for (const uc_mark &mark : marks) {
    Loop *loop = loops.getLoopFor(blocks[trial.headerOf(mark.loop)]);
    if (StringRef(mark.name) != UC_HINT_ASSUMED_TRIPS)
      uc_set_hint(wrap(loop), mark.name, mark.value);
    else if (!getLoopEstimatedTripCount(loop))
      uc_set_exit_weights(wrap(loop), mark.value);
  }
}

struct Request {
  ArrayRef<uc_mark> marks;
  uc_point point;
  bool needsVectors;
};

} // namespace

class uclang::TrialCompiler : ScratchPipeline {
public:
  explicit TrialCompiler(const Session &real)
      : ScratchPipeline(real, *real.trialMachine), machine(real.trialMachine),
        session(std::make_shared<Session>(builder)) {
    context.setDiscardValueNames(true);
    auto handler = std::make_unique<Listener>();
    listener = handler.get();
    context.setDiagnosticHandler(std::move(handler));

    session->optimization = real.optimization;
    session->level = real.level;
    session->trialMachine = machine;
    session->forced_only = real.forced_only;
    session->vectorizes = real.vectorizes;
    session->hasTuning = session->in_trial = true;
    instrumentation.registerShouldRunOptionalPassCallback(
        [this](StringRef pass, const Any &unit) { return shouldRun(pass, unit); });
    registerCallbacks(session);
    buildPipelines();
  }

  // The result lies in `pool`, or else lasts as long as the compiler.
  const uc_machine_code *run(const uc_trial &trial, const Request &request, uc_pool *pool) {
    BLAKE3 hash = trial.hash;
    addTo(hash, request.point);
    for (const uc_mark &mark : request.marks) {
      addTo(hash, std::array{trial.headerOf(mark.loop), mark.value});
      hash.update(StringRef(mark.name, strlen(mark.name) + 1));
    }
    addTo(hash, request.needsVectors);
    auto key = hash.final();
    if (auto known = results.find(key); known != results.end())
      return known->second;
    if (bytesOfResults > rememberedBytes)
      return compile(trial, request, pool);
    const uc_machine_code *code = results[key] = compile(trial, request, resultPool.get());
    bytesOfResults += code ? code->bytes : 0;
    return code;
  }

  Tables &tables() { return importedTables; }

private:
  void buildPipelines() {
    LoopPassManager unrolling;
    unrolling.addPass(IndVarSimplifyPass());
    unrolling.addPass(EarlyUnrollPass(*session));
    early.addPass(
        createModuleToFunctionPassAdaptor(createFunctionToLoopPassAdaptor(std::move(unrolling))));
    early.addPass(createModuleToFunctionPassAdaptor(StagePass(*session, uc_clean_up, true)));
    late = builder.buildModuleOptimizationPipeline(session->optimization, ThinOrFullLTOPhase::None);
    // The code generator would do this, but is not told of the library.
    late.addPass(createModuleToFunctionPassAdaptor(ReplaceWithVeclib()));
    late.addPass(
        createModuleToFunctionPassAdaptor(StagePass(*session, uc_set_final_weights, true)));
  }

  // Gives a trial up as soon as it is known to fail.
  bool shouldRun(StringRef pass, const Any &unit) {
    SmallString<64> name(pass);
    if (pass == "LoopLoadEliminationPass") // It follows the loop vectorizer.
      isAbandoned |= needsVectors && !listener->code->vectorized_loops;
    if (const auto *const *function = any_cast<const Function *>(&unit); function && !isAbandoned)
      isAbandoned = !uc_work_is_bounded(name.c_str(), wrap(*function));
    return !isAbandoned && !uc_trial_skips(name.c_str());
  }

  const uc_machine_code *compile(const uc_trial &trial, const Request &request, uc_pool *pool) {
    uc_machine_code *code = listener->code = UC_NEW(pool, uc_machine_code, 1);
    listener->HasErrors = isAbandoned = false;
    needsVectors = request.needsVectors;
    auto parsed = expectedToOptional(parseBitcodeFile({trial.bitcode, ""}, context));
    if (!parsed)
      return nullptr;
    Module &module = **parsed;
    Function &function = *module.getFunction(extractName);
    fillTables(module, trial.tables);
    setMarks(trial, function, request.marks);
    functions.getResult<TargetLibraryAnalysis>(function) = trial.library; // Never invalidated.
    if (request.point == UC_EARLY)
      early.run(module, modules);
    late.run(module, modules);
    loops.clear();
    functions.clear();
    modules.clear();
    if (isAbandoned)
      return nullptr;
    if (!generator)
      generator.emplace(*machine);
    if (generator->list(module, {pool, code}) && !listener->HasErrors)
      return code;
    generator.reset(); // An error may have left it in any state.
    return nullptr;
  }

  LLVMContext context;
  Listener *listener = nullptr;
  Tables importedTables{context};
  std::shared_ptr<TargetMachine> machine;
  std::shared_ptr<Session> session;
  ModulePassManager early, late;
  std::optional<CodeGenerator> generator;
  bool needsVectors = false, isAbandoned = false; // Of the trial that is running.

  std::map<BLAKE3Result<>, const uc_machine_code *> results;
  std::unique_ptr<uc_pool, void (*)(uc_pool *)> resultPool{uc_pool_new(), uc_pool_free};
  size_t bytesOfResults = 0;
};

uc_trial *uc_trial_new(uc_function *function, uc_loop *nest) {
  FunctionContext &in = context(function);
  if (!uc_target_is_modelled(function) || !in.machine())
    return nullptr;
  std::shared_ptr<TrialCompiler> &compiler = in.owner().trials;
  if (!compiler)
    compiler = std::make_shared<TrialCompiler>(in.owner());
  Extract extract = extractNest(in, nest ? &unwrap(nest) : nullptr, compiler->tables());
  if (!extract.module || verifyModule(*extract.module))
    return nullptr;
  auto *trial = new uc_trial{*compiler, in.library(), std::move(extract.blockIndex),
                             std::move(extract.tables)};
  BitcodeWriter writer(trial->bitcode);
  writer.writeModule(*extract.module);
  writer.writeStrtab();
  trial->hash.update(trial->bitcode);
  // A context has one constant of each value, so its address stands for the contents.
  for (const Constant *table : trial->tables)
    addTo(trial->hash, reinterpret_cast<uintptr_t>(table));
  return trial;
}

void uc_trial_free(uc_trial *trial) { delete trial; }

const uc_machine_code *uc_trial_run(uc_trial *trial, const uc_mark *marks, size_t markCount,
                                    uc_point point, bool needsVectors, uc_pool *pool) {
  return trial->compiler.run(*trial, {{marks, markCount}, point, needsVectors}, pool);
}
