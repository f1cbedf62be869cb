// The copy lives in an LLVMContext apart, but meets a pipeline from the real builder: only that
// knows of profiles, sanitizers and other plugins. Its passes refer to the real session.
#include "passes/llvm/rehearsal.h"
#include "passes/llvm/context.h"
#include "passes/remarks/verdicts.h"
#include <llvm/ADT/SmallSet.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Object/SymbolSize.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;
using namespace uclang;

namespace {

struct Silence final : DiagnosticHandler {
  bool isAnalysisRemarkEnabled(StringRef) const override { return false; }
  bool isMissedOptRemarkEnabled(StringRef) const override { return false; }
  bool isPassedOptRemarkEnabled(StringRef) const override { return false; }
  bool isAnyRemarkEnabled() const override { return false; }
  bool handleDiagnostics(const DiagnosticInfo &) override { return true; }
};

// The order of a value's uses bears on the code.
std::unique_ptr<Module> copyInto(LLVMContext &context, const Module &module) {
  SmallString<0> bitcode;
  BitcodeWriter writer(bitcode);
  writer.writeModule(module, true);
  writer.writeStrtab();
  return expectedToOptional(parseBitcodeFile({bitcode, module.getModuleIdentifier()}, context))
      .value_or(nullptr);
}

void optimize(Session &session, Module &real, Module &copy) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassBuilder &builder = session.builder;
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  // The real functions know of -fveclib.
  for (auto [original, twin] : zip(real, copy))
    functions.getResult<TargetLibraryAnalysis>(twin) =
        session.analyses->getResult<TargetLibraryAnalysis>(original);

  session.readTuning();
  const SaveAndRestore state(static_cast<uc_session &>(session));
  const SaveAndRestore analyses(session.analyses, &functions);
  const SaveAndRestore skipped(session.skippedEarlyUnroller);
  session.in_rehearsal = true;
  session.verdicts = uc_verdicts_new();
  builder.buildPerModuleDefaultPipeline(session.optimization).run(copy, modules);
  uc_verdicts_free(session.verdicts);
}

uc_object_size sizeOf(const object::ObjectFile &object) {
  uc_object_size size = {};
  for (const object::SectionRef &section : object.sections()) {
    const auto bytes = static_cast<int64_t>(section.getSize());
    size.text += section.isBerkeleyText() ? bytes : 0;
    size.padding += section.isText() ? bytes : 0;
  }
  SmallSet<std::pair<uint64_t, uint64_t>, 16> places; // Aliases share one.
  for (const auto &[symbol, bytes] : object::computeSymbolSizes(object)) {
    const auto section = expectedToOptional(symbol.getSection()).value_or(object.section_end());
    const uint64_t address = expectedToOptional(symbol.getAddress()).value_or(0);
    if (bytes && section != object.section_end() && section->isText() &&
        places.insert({section->getIndex(), address}).second)
      size.padding -= static_cast<int64_t>(bytes);
  }
  return size;
}

} // namespace

bool uc_rehearse(uc_session *handle, LLVMModuleRef module, uc_object_size *size) {
  auto &session = *static_cast<Session *>(handle);
  Module &real = *unwrap(module);
  LLVMContext context;
  context.setDiscardValueNames(real.getContext().shouldDiscardValueNames());
  context.setDiagnosticHandler(std::make_unique<Silence>());
  const std::unique_ptr<Module> copy = copyInto(context, real);
  TargetMachine *machine = session.machineFor(real);
  if (!copy || !machine)
    return false;
  optimize(session, real, *copy);

  SmallString<0> image;
  raw_svector_ostream out(image);
  legacy::PassManager passes;
  passes.add(new TargetLibraryInfoWrapperPass(machine->getTargetTriple()));
  if (context.getDiagHandlerPtr()->HasErrors ||
      machine->addPassesToEmitFile(passes, out, nullptr, CodeGenFileType::ObjectFile))
    return false;
  passes.run(*copy);
  const auto object = expectedToOptional(object::ObjectFile::createObjectFile({image, ""}));
  if (!object || context.getDiagHandlerPtr()->HasErrors)
    return false;
  *size = sizeOf(**object);
  return true;
}
