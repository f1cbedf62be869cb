// Runs plain clang's passes on a copy of a function, in an LLVMContext of its own, and lets the C
// code look at the copy between them.
#include "passes/llvm/probe.h"
#include "passes/llvm/scratch.h"
#include <deque>
#include <llvm/Analysis/GlobalsModRef.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ValueHandle.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/GlobalStatus.h>

using namespace llvm;
using namespace uclang;

namespace {

struct Watch final : CallbackVH {
  Watch(Value *value, const uc_observer &observer) : CallbackVH(value), observer(observer) {}
  void allUsesReplacedWith(Value *) override {
    observer.before_replacing(observer.data, wrap(getValPtr()));
  }
  const uc_observer &observer;
};

struct Silence final : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &) override { return true; }
};

// A module with the function as it is, and what it refers to. Unlike a trial's extract, which only
// has to cost the same, this must be optimized the same.
class Isolator final : ValueMaterializer {
public:
  explicit Isolator(Function &function) : module("", function.getContext()) {
    module.setTargetTriple(function.getParent()->getTargetTriple());
    module.setDataLayout(function.getDataLayout());
    module.getOrInsertNamedMetadata(loopSitesName); // Lets siteOf look for stamps.
    auto *copy = cast<Function>(map(&function));
    if (function.hasPersonalityFn())
      copy->setPersonalityFn(map(function.getPersonalityFn()));
    for (auto [argument, twin] : zip(function.args(), copy->args()))
      copies[&argument] = &twin;
    for (BasicBlock &block : function) {
      BasicBlock *twin = CloneBasicBlock(&block, copies, "", copy);
      copies[&block] = twin;
    }
    stripDebugInfo(*copy);
    for (Instruction &instruction : instructions(copy)) {
      instruction.setMetadata(LLVMContext::MD_callees, nullptr);
      RemapInstruction(&instruction, copies, RF_NoModuleLevelChanges, nullptr, this);
    }
    while (!unfilled.empty()) {
      auto [contents, table] = unfilled.pop_back_val();
      table->setInitializer(map(contents));
    }
  }

  std::unique_ptr<Module> copyInto(LLVMContext &scratch) const {
    SmallString<0> bitcode;
    BitcodeWriter writer(bitcode);
    writer.writeModule(module);
    writer.writeStrtab();
    return expectedToOptional(parseBitcodeFile({bitcode, ""}, scratch)).value_or(nullptr);
  }

private:
  Constant *map(Constant *value) { return MapValue(value, copies, RF_None, nullptr, this); }

  Value *materialize(Value *value) override {
    if (isa<BlockAddress>(value)) // Of another function.
      return Constant::getNullValue(value->getType());
    if (auto *callee = dyn_cast<Function>(value)) {
      Function *copy = Function::Create(callee->getFunctionType(), GlobalValue::ExternalLinkage,
                                        callee->getAddressSpace(), callee->getName(), &module);
      copy->setAttributes(callee->getAttributes());
      copy->setCallingConv(callee->getCallingConv());
      return copy;
    }
    auto *global = dyn_cast<GlobalValue>(value);
    if (!global)
      return nullptr;
    auto *contents = cast_or_null<Constant>(llvm::unwrap(uc_constant_contents(wrap(global))));
    Type *type = global->getValueType();
    auto *copy = new GlobalVariable(
        module, type->isSized() ? type : Type::getInt8Ty(module.getContext()), contents != nullptr,
        GlobalValue::ExternalLinkage, nullptr, global->getName(), nullptr,
        global->getThreadLocalMode(), global->getAddressSpace());
    copy->setAlignment(global->getPointerAlignment(module.getDataLayout()));
    if (contents)
      unfilled.emplace_back(contents, copy);
    // No pointer aliases a static variable whose address stays private, which spares the vectorizer
    // its checks.
    GlobalStatus uses;
    if (global->hasLocalLinkage() && (contents || !GlobalStatus::analyzeGlobal(global, uses))) {
      copy->setLinkage(GlobalValue::InternalLinkage);
      copy->setInitializer(Constant::getNullValue(copy->getValueType()));
      copy->setExternallyInitialized(contents == nullptr);
    }
    return copy;
  }

  Module module;
  ValueToValueMapTy copies;
  SmallVector<std::pair<Constant *, GlobalVariable *>> unfilled;
};

// The copy would lack the function's labels, and the summary by which a profile tells cold code.
bool canIsolate(const Function &function) {
  return !function.hasProfileData() && none_of(function, std::mem_fn(&BasicBlock::hasAddressTaken));
}

} // namespace

struct uc_probe {
  const uc_observer &observer;
  std::deque<Watch> watches;
};

bool uc_run_probe(uc_function *function, uc_point point, const uc_observer *observer) {
  FunctionContext &in = context(function);
  LLVMContext scratch;
  scratch.setDiscardValueNames(true);
  scratch.setDiagnosticHandler(std::make_unique<Silence>());
  std::unique_ptr<Module> module = in.machine() && canIsolate(in.function())
                                       ? Isolator(in.function()).copyInto(scratch)
                                       : nullptr;
  if (!module)
    return false;
  Function &copy = *find_if_not(*module, std::mem_fn(&Function::isDeclaration));

  uc_probe probe = {*observer, {}};
  ScratchPipeline pipeline(in.owner(), *in.machine());
  Session session(pipeline.builder);
  bool goesOn = true;
  auto show = [&](StringRef pass) {
    FunctionContext inCopy(session, copy, pipeline.functions);
    inCopy.usePrivateEvolution();
    probe.watches.clear();
    goesOn = goesOn && observer->before_pass(observer->data, &probe, &inCopy, pass.str().c_str());
  };
  pipeline.instrumentation.registerShouldRunOptionalPassCallback(
      [&](StringRef, const Any &) { return goesOn; });
  pipeline.instrumentation.registerBeforeNonSkippedPassCallback(
      [&](StringRef pass, const Any &unit) {
        if (any_cast<const Function *>(&unit))
          show(pass);
      });

  const OptimizationLevel level = in.owner().optimization;
  ModulePassManager passes;
  passes.addPass(RequireAnalysisPass<GlobalsAA, Module>());
  if (point == UC_EARLY)
    passes.addPass(createModuleToFunctionPassAdaptor(
        pipeline.builder.buildFunctionSimplificationPipeline(level, ThinOrFullLTOPhase::None)));
  passes.addPass(pipeline.builder.buildModuleOptimizationPipeline(level, ThinOrFullLTOPhase::None));
  passes.run(*module, pipeline.modules);
  show("");
  return true;
}

void uc_watch(uc_probe *probe, LLVMValueRef instruction) {
  probe->watches.emplace_back(unwrap(instruction), probe->observer);
}

bool uc_vectorizes_ordered_sums(uc_function *function) {
  return function->session->vectorizes && context(function).target().enableOrderedReductions();
}

bool uc_has_vector_routine(uc_function *function, LLVMValueRef callee) {
  return context(function).library().isFunctionVectorizable(unwrap(callee)->getName());
}
