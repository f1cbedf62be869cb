// The front-end plugin's entry point. It runs ahead of code generation, and stays idle until there
// is a reason to know the loops: a policy, a pragma, or a request for remarks.
#include "passes/clang/build_tools.h"
#include "passes/clang/handlers.h"
#include "passes/clang/places.h"
#include "passes/clang/stamper.h"
#include "passes/llvm/compat.h"
#include "policy/near_miss.h"
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Passes/PassBuilder.h>

using namespace clang;

namespace uclang {
namespace {

void ignoreFault(void * /*context*/, const char * /*file*/, unsigned /*line*/,
                 const char * /*message*/) {}

bool generatesCode(const CompilerInstance &compiler) {
  using namespace frontend;
  return llvm::is_contained(
      {EmitAssembly, EmitBC, EmitLLVM, EmitLLVMOnly, EmitCodeGenOnly, EmitObj},
      compiler.getFrontendOpts().ProgramAction);
}

SourceIndex::Tagging taggingFor(const CompilerInstance &compiler) {
  if (!generatesCode(compiler))
    return SourceIndex::Tagging::None;
  return compiler.getFrontendOpts().ModuleOutputPath.empty() ? SourceIndex::Tagging::All
                                                             : SourceIndex::Tagging::Unshared;
}

bool wantsRemarks(const CodeGenOptions &options) {
  constexpr llvm::StringLiteral pass = "uclang-unroll";
  return options.OptimizationRemark.patternMatches(pass) ||
         options.OptimizationRemarkMissed.patternMatches(pass) ||
         options.OptimizationRemarkAnalysis.patternMatches(pass) || !options.OptRecordFile.empty();
}

bool findsPolicy(const char *source) {
  const Policy policy(uc_policy_load(source, ignoreFault, nullptr));
  return !policy || uc_policy_file(policy.get(), 0);
}

// The pass plugin would look for a policy on this machine, unless the module is stamped.
bool bringsPolicyToAnother(const CompilerInstance &compiler, StringRef input) {
  return bringsPolicy(compiler) && findsPolicy(input.str().c_str());
}

// Under -save-temps the bitcode is compiled again from where it was saved. Unless it is stamped by
// then, it gets the policy of that directory.
bool savesTempsUnderPolicy(const CompilerInstance &compiler) {
  const CodeGenOptions &options = compiler.getCodeGenOpts();
  return options.DisableLLVMPasses && !options.SaveTempsFilePrefix.empty() &&
         findsPolicy(compiler.getFrontendOpts().OutputFile.c_str());
}

// Below -O2 only the command line tells the flag from the default.
uc_settings flagSettings(const CodeGenOptions &options) {
  constexpr const char *flag = "-fno-unroll-loops";
  uc_settings settings{};
  if (!options.UnrollLoops &&
      (options.OptimizationLevel > 1 || llvm::is_contained(options.CommandLineArgs, flag)))
    settings.at[UC_UNROLL] = {UC_FLAG, UC_UNROLL_OFF, 0, flag, 0};
  return settings;
}

// Calls back on each of clang's own unroll pragmas, so that a warning can name its loop. Warns of
// those that are misspelled, which clang passes over in silence or without a cure.
class UnrollPragmaWatcher : public PPCallbacks {
public:
  UnrollPragmaWatcher(Preprocessor &preprocessor, std::function<void()> onPragma)
      : preprocessor(preprocessor), onPragma(std::move(onPragma)) {}

  void PragmaDirective(SourceLocation location, PragmaIntroducerKind /*kind*/) override {
    const auto *lexer = static_cast<const Lexer *>(preprocessor.getCurrentLexer());
    if (!lexer || preprocessor.getSourceManager().isInSystemHeader(location))
      return;
    const char *text = lexer->getBufferLocation();
    if (StringRef(text, strcspn(text, "\n")).contains("unroll"))
      onPragma();
    DiagnosticsEngine &diagnostics = preprocessor.getDiagnostics();
    if (const uc_text correction = uc_pragma_correction(text);
        *correction.at &&
        !llvm::is_contained(diagnostics.getDiagnosticOptions().Warnings, "no-unknown-pragmas"))
      reportWarning(diagnostics, location,
                    uc_text_of("this pragma is not understood, and has no effect; did you mean "
                               "'#pragma %s'?",
                               correction.at)
                        .at);
  }

private:
  Preprocessor &preprocessor;
  std::function<void()> onPragma;
};

class Consumer : public ASTConsumer {
public:
  Consumer(CompilerInstance &compiler, StringRef input, Policy policy)
      : compiler(compiler), policy(std::move(policy)) {
    handleUclangPragmas(compiler, *this);
    handleGccOptimize(compiler, *this);
    isActive = loopListFile() != nullptr;
    // The pass plugin would warn once more, unless the module is stamped.
    for (size_t i = 0; this->policy && uc_policy_warning(this->policy.get(), i); i++) {
      reportWarning(compiler.getDiagnostics(), {}, uc_policy_warning(this->policy.get(), i));
      isActive = true;
    }
    if (!generatesCode(compiler) || !this->policy)
      return;
    isActive |= uc_policy_file(this->policy.get(), 0) || wantsRemarks(compiler.getCodeGenOpts()) ||
                savesTempsUnderPolicy(compiler) || bringsPolicyToAnother(compiler, input);
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<UnrollPragmaWatcher>(
        compiler.getPreprocessor(), [this] { isActive = true; }));
  }

  void Initialize(ASTContext &context) override { index.emplace(context, taggingFor(compiler)); }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *decl : group)
      take(decl);
    return true;
  }

  void HandleInlineFunctionDefinition(FunctionDecl *decl) override { take(decl); }

  void HandleTranslationUnit(ASTContext &context) override {
    if (!isActive || !index || hasFailed())
      return;
    index->add(context.getTranslationUnitDecl());
    pragmas.emplace(context, marks, *index);
    if (loopListFile()) {
      const std::string failure =
          listPlaces(Places(context, *index).all(), context.getTargetInfo().getTriple().str());
      if (!failure.empty())
        reportError(compiler.getDiagnostics(), {}, failure);
    }
    if (generatesCode(compiler) && policy)
      stampBeforeFirstPass({context, *index, *pragmas, *policy,
                            flagSettings(compiler.getCodeGenOpts()),
                            !compiler.getCodeGenOpts().UnrollLoops, missedDecls});
  }

private:
  [[nodiscard]] bool hasFailed() const { return compiler.getDiagnostics().hasErrorOccurred(); }

  void take(Decl *decl) {
    if (const std::optional<Mark> mark = asMark(*decl)) {
      marks.push_back(*mark);
      isActive |= !llvm::is_contained({MarkKind::GccPush, MarkKind::GccPop, MarkKind::GccReset},
                                      mark->kind);
    } else if (!isActive) {
      missedDecls = true;
    } else if (index && !pragmas && !hasFailed()) {
      index->add(decl);
    }
  }

  // An instrumentation callback, unlike a pass, also runs where clang only writes the IR out.
  void stampBeforeFirstPass(const Unit &unit) {
    CodeGenOptions &options = compiler.getCodeGenOpts();
    options.ClearASTBeforeBackend = false;
    if (options.DisableLLVMPasses)
      options.VerifyModule = true; // There must be a first pass.
    options.PassBuilderCallbacks.emplace_back([this, unit](llvm::PassBuilder &builder) {
      builder.getPassInstrumentationCallbacks()->registerBeforeNonSkippedPassCallback(
          [this, unit](StringRef /*pass*/, const llvm::Any &code) {
            const auto *const *module = llvm::any_cast<const llvm::Module *>(&code);
            if (module && !std::exchange(isStamped, true))
              stampModule(const_cast<llvm::Module &>(**module), unit);
          });
    });
  }

  CompilerInstance &compiler;
  Policy policy;
  bool isActive = false, missedDecls = false, isStamped = false;
  std::vector<Mark> marks;
  std::optional<SourceIndex> index;
  std::optional<Pragmas> pragmas;
};

// Compiling a precompiled module writes no depfile, so the policy has to be in the module's own.
bool precompilesCode(const CompilerInstance &compiler) {
  return compiler.getFrontendOpts().ProgramAction == frontend::GenerateModuleInterface ||
         compiler.getLangOpts().ModulesCodegen;
}

// `input` names the original of a preprocessed file, but not the source of a precompiled module.
Policy loadPolicy(CompilerInstance &compiler, StringRef input) {
  const FrontendOptions &options = compiler.getFrontendOpts();
  if (!generatesCode(compiler) && !precompilesCode(compiler) &&
      options.ProgramAction != frontend::ParseSyntaxOnly)
    return nullptr;
  const SourceManager &sources = compiler.getSourceManager();
  if (options.DashX.getFormat() == InputKind::Precompiled)
    if (const OptionalFileEntryRef source = sources.getFileEntryRefForID(sources.getMainFileID()))
      input = source->getName();
  return policyFor(compiler, input);
}

class Action : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef input) override {
    // Under ThinLTO, clang leaves an unmet loop pragma to the linker, which knows no -Werror.
    if (compiler.getCodeGenOpts().PrepareForThinLTO)
      compiler.getDiagnostics().setDiagnosticGroupWarningAsError("pass-failed", false);
    return std::make_unique<Consumer>(compiler, input, loadPolicy(compiler, input));
  }

  bool ParseArgs(const CompilerInstance & /*compiler*/,
                 const std::vector<std::string> & /*arguments*/) override {
    return true;
  }

  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<Action> registration("uclang", "settings for unrolling");

} // namespace
} // namespace uclang
