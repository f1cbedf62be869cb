// Pragmas are kept in the AST as marks: comment declarations that hold a text and a location. So
// they survive in precompiled headers and modules, and need no place in the grammar.
#ifndef UCLANG_PASSES_CLANG_MARKS_H
#define UCLANG_PASSES_CLANG_MARKS_H

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Decl.h>
#include <clang/Basic/SourceManager.h>
#include <optional>

namespace uclang {

enum class MarkKind : char {
  Pragma = 'p',       // The text follows `#pragma uclang`.
  LoopKeyword = 'k',  // Where the loop stands that the last `loop` pragmas are for.
  FunctionEnd = 'e',  // The first `{` or `;` after `function` pragmas.
  GccOptimize = 'o',  // The text is the options.
  GccAttribute = 'a', // Likewise; it stands at the function's name.
  GccPush = '(',
  GccPop = ')',
  GccReset = 'r',
};

struct Mark {
  MarkKind kind;
  clang::SourceLocation location;
  llvm::StringRef text; // Followed by a null.
};

// Adds the mark to the translation unit, and hands it to `consumer`.
void addMark(clang::ASTContext &context, clang::ASTConsumer &consumer, const Mark &mark);
std::optional<Mark> asMark(const clang::Decl &decl);

// The file and line by which users know `location`, also after preprocessing.
clang::PresumedLoc writtenAt(const clang::SourceManager &sources, clang::SourceLocation location);

// -Werror leaves it a warning: clang would have compiled the file.
void reportWarning(clang::DiagnosticsEngine &diagnostics, clang::SourceLocation location,
                   llvm::StringRef message);
void reportError(clang::DiagnosticsEngine &diagnostics, clang::SourceLocation location,
                 llvm::StringRef message);

} // namespace uclang
#endif
