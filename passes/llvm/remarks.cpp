// Hands remarks and warnings to LLVM's diagnostics.
#include "passes/llvm/remarks.h"
#include "passes/llvm/stamp.h"
#include "passes/remarks/verdicts.h"
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Module.h>

using namespace llvm;

static constexpr const char *passName = "uclang-unroll";

bool uclang::remarksAreRead(LLVMContext &context) {
  return context.getLLVMRemarkStreamer() ||
         context.getDiagHandlerPtr()->isAnyRemarkEnabled(passName);
}

void uclang::publishVerdicts(uc_session &session, Module &module) {
  if (session.explaining)
    for (Function &function : module)
      for (const uc_site &site : sitesLeftIn(function)) {
        uc_function holder = {&session, wrap(&function), false};
        uc_record_survivor(&holder, &site, session.level && !function.hasOptNone());
      }
  uc_verdicts_publish(&session, wrap(&module.getContext()));
}

void uc_demangle(const char *symbol, char *name, size_t size) {
  snprintf(name, size, "%s", symbol);
  ItaniumPartialDemangler parts;
  if (!StringRef(symbol).starts_with("_Z") || parts.partialDemangle(symbol))
    return;
  char *text = parts.isFunction() ? parts.getFunctionName(nullptr, nullptr)
                                  : parts.finishDemangle(nullptr, nullptr);
  if (text)
    snprintf(name, size, "%s", text);
  free(text);
}

static DiagnosticLocation locate(LLVMContext &context, const uc_site &site) {
  if (!site.file || !site.line)
    return {};
  DIFile *file = DIFile::get(context, site.file, "");
  DISubprogram *scope = DISubprogram::get(context, file, "", "", file, 0, nullptr, 0, nullptr, 0, 0,
                                          DINode::FlagZero, DISubprogram::SPFlagZero, nullptr);
  return DebugLoc(DILocation::get(context, site.line, site.column, scope));
}

template <typename Diagnostic>
static void emit(const uc_remark &remark, const DiagnosticLocation &location, BasicBlock *block) {
  Diagnostic diagnostic(passName, remark.name, location, block);
  diagnostic << remark.message << DiagnosticInfoOptimizationBase::setExtraArgs();
  for (const uc_field &field : ArrayRef(remark.fields, remark.field_count))
    diagnostic << DiagnosticInfoOptimizationBase::Argument(field.name, field.value);
  block->getContext().diagnose(diagnostic);
}

void uc_emit(LLVMContextRef handle, const uc_remark *remark) {
  // A diagnostic belongs to a block, but the loop's own may be long gone, and its function too.
  LLVMContext &context = *unwrap(handle);
  Module holder("", context);
  Function *function = Function::Create(FunctionType::get(Type::getVoidTy(context), false),
                                        GlobalValue::ExternalLinkage, remark->symbol, holder);
  BasicBlock *block = BasicBlock::Create(context, "", function);
  DiagnosticLocation location = locate(context, *remark->site);
  switch (remark->kind) {
  case UC_REMARK_PASSED:
    return emit<OptimizationRemark>(*remark, location, block);
  case UC_REMARK_MISSED:
    return emit<OptimizationRemarkMissed>(*remark, location, block);
  case UC_REMARK_ANALYSIS:
    return emit<OptimizationRemarkAnalysis>(*remark, location, block);
  case UC_WARNING:
    return emit<DiagnosticInfoOptimizationFailure>(*remark, location, block);
  }
}

void uc_fail(uc_function *function, const char *message) {
  unwrap(function->ir)->getContext().emitError(message);
}
