// Handles `#pragma uclang` for the parser: checks the line, marks it and the loop or function that
// follows, and passes on the values that only the parser can evaluate.
#include "passes/clang/handlers.h"
#include "passes/clang/marks.h"
#include "passes/clang/pragma_line.h"
#include "policy/pragma.h"
#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>

using namespace clang;

namespace uclang {
namespace {

// Steps over what may stand between a pragma and its loop.
class LoopPrefix {
public:
  // Other pragmas reach the parser as annotations; OpenMP's has plain tokens between two.
  bool skipsPragma(const Token &token) {
    const bool wasInOpenMP = inOpenMP;
    if (token.isOneOf(tok::annot_pragma_openmp, tok::annot_pragma_openmp_end))
      inOpenMP = token.is(tok::annot_pragma_openmp);
    return wasInOpenMP || token.isAnnotation();
  }

  bool skipsAttribute(const Token &token) {
    const bool opens = token.is(tok::l_square) || (token.is(tok::l_paren) && (depth || afterGnu));
    const bool closes = depth && token.isOneOf(tok::r_square, tok::r_paren);
    depth += opens - closes;
    afterGnu = token.is(tok::kw___attribute);
    return token.isNot(tok::eof) && (depth || closes || afterGnu);
  }

private:
  bool inOpenMP = false, afterGnu = false;
  int depth = 0;
};

class UclangPragma : public PragmaHandler {
public:
  UclangPragma(CompilerInstance &compiler, ASTConsumer &consumer)
      : compiler(compiler), preprocessor(compiler.getPreprocessor()), consumer(consumer) {}

  void HandlePragma(Preprocessor & /*preprocessor*/, PragmaIntroducer introducer,
                    Token & /*name*/) override {
    const PragmaLine line(preprocessor);
    uc_pragma pragma;
    uc_pragma_error error;
    if (!uc_pragma_parse(line.text().c_str(), "", 0, &pragma, &error)) {
      reportError(compiler.getDiagnostics(), line.locationOf(error.offset), error.message.at);
      return;
    }
    const SourceLocation location = introducer.Loc;
    mark(MarkKind::Pragma, location, line.text());
    if (pragma.kind == UC_PRAGMA_LOOP) {
      loopPragma = location;
      wrap(loopWrapper, pragma, line, location);
    } else if (pragma.expression_count) {
      assertStatically(pragma, line, location);
    }
    awaitsFunction |= pragma.kind == UC_PRAGMA_FUNCTION;
    preprocessor.setTokenWatcher([this](const Token &token) { watch(token); });
  }

private:
  void mark(MarkKind kind, SourceLocation location, StringRef text = "") {
    addMark(compiler.getASTContext(), consumer, {kind, location, text});
  }

  // Builds `2 + (0 ? bool(+(a)) : 0) + ...`, a valid hint whatever `a` is. clang evaluates a hint
  // even while `a` awaits a generic lambda's argument, and must not reach it then. In a template it
  // would turn a hint of 1 into `nounroll`.
  void wrap(SmallVectorImpl<Token> &wrapper, const uc_pragma &pragma, const PragmaLine &line,
            SourceLocation location) {
    const StringRef cast = compiler.getLangOpts().CPlusPlus ? "bool" : "+";
    for (const uc_expression &value : ArrayRef(pragma.expressions, pragma.expression_count)) {
      if (wrapper.empty())
        appendTokens(preprocessor, wrapper, location, {"2"});
      const SourceLocation start = line.locationOf(value.begin);
      appendTokens(preprocessor, wrapper, start, {"+", "(", "0", "?", cast, "(", "+", "("});
      llvm::append_range(wrapper, line.tokensIn(value.begin, value.end));
      appendTokens(preprocessor, wrapper, line.locationOf(value.end), {")", ")", ":", "0", ")"});
    }
  }

  void assertStatically(const uc_pragma &pragma, const PragmaLine &line, SourceLocation location) {
    SmallVector<Token> wrapper;
    wrap(wrapper, pragma, line, location);
    SmallVector<Token> tokens;
    appendTokens(preprocessor, tokens, location, {"__extension__", "_Static_assert", "("});
    tokens.append(wrapper);
    appendTokens(preprocessor, tokens, location, {"==", "2", ",", "\"\"", ")", ";"});
    for (Token &token : tokens)
      token.setFlag(Token::IsReinjected); // Hides them from watch().
    enterTokens(preprocessor, tokens, false);
  }

  void watch(const Token &token) {
    if (awaitsFunction && token.isOneOf(tok::l_brace, tok::semi, tok::eof)) {
      awaitsFunction = false;
      mark(MarkKind::FunctionEnd, token.getLocation());
    }
    if (loopPragma.isInvalid() || prefix.skipsPragma(token))
      return;
    const bool isKeyword = token.isOneOf(tok::kw_for, tok::kw_while, tok::kw_do);
    const bool mayBeLoop = isKeyword || token.isOneOf(tok::l_square, tok::kw___attribute);
    if (mayBeLoop && !loopWrapper.empty()) {
      hintBefore(token);
      return;
    }
    if (prefix.skipsAttribute(token))
      return;
    if (isKeyword)
      mark(MarkKind::LoopKeyword, token.getLocation());
    else
      reportError(compiler.getDiagnostics(), loopPragma,
                  "expected a for, while or do loop after '#pragma uclang loop'");
    loopPragma = {};
    loopWrapper.clear();
    prefix = {};
  }

  // A loop hint may follow OpenMP's pragmas but not precede them, so it takes the place of the
  // token that the parser is about to get, and that token comes again.
  void hintBefore(const Token &next) {
    Token &end = loopWrapper.emplace_back();
    end.startToken();
    end.setKind(tok::eof);
    end.setLocation(loopPragma);
    for (Token &token : loopWrapper) {
      token.setFlag(Token::IsReinjected);
      token.setFlag(Token::DisableExpand);
    }
    SmallVector<Token> names;
    appendTokens(preprocessor, names, loopPragma, {"loop", "pipeline_initiation_interval"});
    auto &allocator = preprocessor.getPreprocessorAllocator();
    Token hint;
    hint.startToken();
    hint.setKind(tok::annot_pragma_loop_hint);
    hint.setLocation(loopPragma);
    hint.setAnnotationEndLoc(loopPragma);
    hint.setAnnotationValue(new (allocator) PragmaLoopHintInfo{
        names[0], names[1], ArrayRef(loopWrapper).copy(allocator)});
    loopWrapper.clear();

    const Token again = next;
    if (preprocessor.isBacktrackEnabled() && preprocessor.IsPreviousCachedToken(again))
      preprocessor.ReplaceLastTokenWithAnnotation(hint);
    const_cast<Token &>(next) = hint;
    enterTokens(preprocessor, again, false);
  }

  CompilerInstance &compiler;
  Preprocessor &preprocessor;
  ASTConsumer &consumer;
  bool awaitsFunction = false;
  SourceLocation loopPragma; // Valid while its loop is awaited.
  SmallVector<Token> loopWrapper;
  LoopPrefix prefix;
};

} // namespace

void handleUclangPragmas(CompilerInstance &compiler, ASTConsumer &consumer) {
  compiler.getPreprocessor().AddPragmaHandler("uclang", new UclangPragma(compiler, consumer));
}

// A hint that the user wrote cannot begin and end at the same place.
const Expr *wrapperIn(const Attr &attribute) {
  const auto *hint = dyn_cast<LoopHintAttr>(&attribute);
  const bool isOurs = hint && hint->getOption() == LoopHintAttr::PipelineInitiationInterval &&
                      hint->getRange().getBegin() == hint->getRange().getEnd();
  return isOurs ? hint->getValue() : nullptr;
}

SmallVector<const Expr *, 2> wrappedValues(const Expr *wrapper) {
  SmallVector<const Expr *, 2> values;
  while (const auto *sum =
             dyn_cast_or_null<BinaryOperator>(wrapper ? wrapper->IgnoreImplicit() : nullptr)) {
    if (const auto *choice = dyn_cast<ConditionalOperator>(sum->getRHS()->IgnoreParenImpCasts())) {
      const Expr *value = choice->getTrueExpr()->IgnoreImpCasts();
      const auto *cast = dyn_cast<CXXFunctionalCastExpr>(value);
      values.insert(values.begin(), cast ? cast->getSubExprAsWritten() : value);
    }
    wrapper = sum->getLHS();
  }
  return values;
}

} // namespace uclang
