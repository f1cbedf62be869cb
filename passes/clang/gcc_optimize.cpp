// GCC's optimize("unroll-loops") and optimize("no-unroll-loops"), as attribute and as pragma. Where
// neither is given, clang's own warning stands.
#include "passes/clang/handlers.h"
#include "passes/clang/marks.h"
#include "passes/llvm/compat.h"
#include "policy/pragma.h"
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/LiteralSupport.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace uclang {
namespace {

class Options {
public:
  void add(StringRef option) { text += (text.empty() ? "" : ",") + option.str(); }

  // Marks what they say on unrolling, and names the others wherever clang would have given
  // `warning`. Returns false if they say nothing on it.
  bool mark(ASTContext &context, ASTConsumer &consumer, MarkKind kind, SourceLocation at,
            unsigned warning) const {
    uc_text others;
    if (uc_gcc_read_options(text.c_str(), &others) == UC_GCC_SILENT)
      return false;
    addMark(context, consumer, {kind, at, text});
    if (*others.at && !context.getDiagnostics().isIgnored(warning, at))
      reportWarning(
          context.getDiagnostics(), at,
          uc_text_of("only the option on unrolling is followed; ignoring %s", others.at).at);
    return true;
  }

private:
  std::string text;
};

class GccPragma : public PragmaHandler {
public:
  GccPragma(StringRef name, MarkKind kind, CompilerInstance &compiler, ASTConsumer &consumer)
      : PragmaHandler(name), kind(kind), compiler(compiler), consumer(consumer) {}

  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer introducer, Token &name) override {
    ASTContext &context = compiler.getASTContext();
    if (kind != MarkKind::GccOptimize)
      addMark(context, consumer, {kind, introducer.Loc, ""});
    else if (!readOptions(preprocessor)
                  .mark(context, consumer, kind, introducer.Loc, diag::warn_pragma_ignored))
      preprocessor.Diag(name, diag::warn_pragma_ignored);
  }

private:
  static Options readOptions(Preprocessor &preprocessor) {
    Options options;
    SmallVector<Token> adjacent;
    Token token;
    do {
      preprocessor.LexUnexpandedToken(token);
      if (token.is(tok::string_literal)) {
        adjacent.push_back(token);
        continue;
      }
      if (!adjacent.empty())
        options.add(StringLiteralParser(adjacent, preprocessor).GetString());
      adjacent.clear();
      if (!token.isOneOf(tok::l_paren, tok::r_paren, tok::comma, tok::eod))
        options.add(preprocessor.getSpelling(token));
    } while (token.isNot(tok::eod));
    return options;
  }

  MarkKind kind;
  CompilerInstance &compiler;
  ASTConsumer &consumer;
};

// Also answers __has_attribute(uclang), by which portable code guards uclang's pragmas.
class OptimizeAttribute : public ParsedAttrInfo {
public:
  OptimizeAttribute() {
    HasCustomParsing = true; // Takes any number of arguments.
    show(false);
  }

  void show(bool isShown) {
    static constexpr Spelling spellings[] = {
        {ParsedAttr::AS_GNU, "uclang"},          {ParsedAttr::AS_GNU, "optimize"},
        {ParsedAttr::AS_CXX11, "gnu::optimize"}, {ParsedAttr::AS_CXX11, "optimize"},
        {ParsedAttr::AS_C23, "gnu::optimize"},   {ParsedAttr::AS_C23, "optimize"}};
    Spellings = ArrayRef(spellings).take_front(isShown ? std::size(spellings) : 1);
  }

  bool diagAppertainsToStmt(Sema &sema, const ParsedAttr &attribute,
                            const Stmt * /*statement*/) const override {
    compat::warnOfUnknown(sema, attribute);
    return false;
  }

  AttrHandling handleDeclAttribute(Sema &sema, Decl *decl,
                                   const ParsedAttr &attribute) const override {
    const bool applies = isa<FunctionDecl>(decl) && !attribute.getAttrName()->isStr("uclang");
    if (!applies || !optionsOf(attribute).mark(sema.getASTContext(), sema.getASTConsumer(),
                                               MarkKind::GccAttribute, decl->getLocation(),
                                               diag::warn_unknown_attribute_ignored))
      compat::warnOfUnknown(sema, attribute);
    return AttributeApplied;
  }

private:
  static Options optionsOf(const ParsedAttr &attribute) {
    Options options;
    for (unsigned i = 0; i < attribute.getNumArgs(); i++) {
      const Expr *argument = attribute.isArgExpr(i) ? attribute.getArgAsExpr(i) : nullptr;
      const auto *text = argument ? dyn_cast<StringLiteral>(argument->IgnoreParenCasts()) : nullptr;
      if (text && text->getCharByteWidth() == 1)
        options.add(text->getString());
      else
        options.add("...");
    }
    return options;
  }
};

const ParsedAttrInfoRegistry::Add<OptimizeAttribute> registration("uclang", "GCC's optimize");

// Code that finds __has_attribute(optimize) true goes on to rely on options that nobody honours. So
// the attribute is hidden from such a question, until its #if is over.
class AttributeHider : public PPCallbacks {
public:
  AttributeHider(Preprocessor &preprocessor, OptimizeAttribute &attribute)
      : preprocessor(preprocessor), attribute(attribute) {
    attribute.show(true);
  }

  void MacroExpands(const Token & /*name*/, const MacroDefinition &macro, SourceRange /*range*/,
                    const MacroArgs * /*arguments*/) override {
    if (macro.getMacroInfo()->isBuiltinMacro() && preprocessor.isParsingIfOrElifDirective())
      attribute.show(false);
  }

  void If(SourceLocation /*location*/, SourceRange /*condition*/,
          ConditionValueKind /*value*/) override {
    attribute.show(true);
  }

  void Elif(SourceLocation /*location*/, SourceRange /*condition*/, ConditionValueKind /*value*/,
            SourceLocation /*ifLocation*/) override {
    attribute.show(true);
  }

private:
  Preprocessor &preprocessor;
  OptimizeAttribute &attribute;
};

} // namespace

void handleGccOptimize(CompilerInstance &compiler, ASTConsumer &consumer) {
  Preprocessor &preprocessor = compiler.getPreprocessor();
  for (const auto &[name, kind] :
       {std::pair("optimize", MarkKind::GccOptimize), std::pair("push_options", MarkKind::GccPush),
        std::pair("pop_options", MarkKind::GccPop), std::pair("reset_options", MarkKind::GccReset)})
    preprocessor.AddPragmaHandler("GCC", new GccPragma(name, kind, compiler, consumer));
  for (const auto &attribute : getAttributePluginInstances())
    if (attribute->hasSpelling(ParsedAttr::AS_GNU, "uclang"))
      preprocessor.addPPCallbacks(std::make_unique<AttributeHider>(
          preprocessor, static_cast<OptimizeAttribute &>(*attribute)));
}

} // namespace uclang
