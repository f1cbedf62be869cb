// Writes marks as `#pragma comment(user, ...)` would, which code generation ignores.
#include "passes/clang/marks.h"
#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclGroup.h>

using namespace clang;

namespace uclang {
namespace {
constexpr llvm::StringLiteral markPrefix = "uclang mark ";
} // namespace

void addMark(ASTContext &context, ASTConsumer &consumer, const Mark &mark) {
  const std::string text = (markPrefix + Twine(static_cast<char>(mark.kind)) + mark.text).str();
  TranslationUnitDecl *unit = context.getTranslationUnitDecl();
  auto *comment = PragmaCommentDecl::Create(context, unit, mark.location, PCK_User, text);
  unit->addDecl(comment);
  consumer.HandleTopLevelDecl(DeclGroupRef(comment));
}

std::optional<Mark> asMark(const Decl &decl) {
  const auto *comment = dyn_cast<PragmaCommentDecl>(&decl);
  StringRef text = comment ? comment->getArg() : "";
  if (!text.consume_front(markPrefix) || text.empty())
    return std::nullopt;
  return Mark{static_cast<MarkKind>(text.front()), decl.getLocation(), text.drop_front()};
}

PresumedLoc writtenAt(const SourceManager &sources, SourceLocation location) {
  const PresumedLoc presumed = sources.getPresumedLoc(sources.getFileLoc(location));
  return presumed.isValid() ? presumed : PresumedLoc("", FileID(), 0, 0, SourceLocation());
}

void reportWarning(DiagnosticsEngine &diagnostics, SourceLocation location, StringRef message) {
  if (diagnostics.getIgnoreAllWarnings())
    return;
  const bool wereErrors = diagnostics.getWarningsAsErrors();
  diagnostics.setWarningsAsErrors(false);
  diagnostics.Report(location, diagnostics.getCustomDiagID(DiagnosticsEngine::Warning, "%0"))
      << message;
  diagnostics.setWarningsAsErrors(wereErrors);
}

void reportError(DiagnosticsEngine &diagnostics, SourceLocation location, StringRef message) {
  diagnostics.Report(location, diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
      << message;
}

} // namespace uclang
