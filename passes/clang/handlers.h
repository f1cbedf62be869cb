// The handlers that turn pragmas and attributes into marks while a file is parsed.
#ifndef UCLANG_PASSES_CLANG_HANDLERS_H
#define UCLANG_PASSES_CLANG_HANDLERS_H

#include <llvm/ADT/SmallVector.h>

namespace clang {
class ASTConsumer;
class Attr;
class CompilerInstance;
class Expr;
} // namespace clang

namespace uclang {

void handleUclangPragmas(clang::CompilerInstance &compiler, clang::ASTConsumer &consumer);
void handleGccOptimize(clang::CompilerInstance &compiler, clang::ASTConsumer &consumer);

// Values that are more than a literal go to the parser, several in one wrapper expression. A loop
// gets the wrapper as a loop hint; for other pragmas it is a static assertion at their mark.
const clang::Expr *wrapperIn(const clang::Attr &attribute);
llvm::SmallVector<const clang::Expr *, 2> wrappedValues(const clang::Expr *wrapper);

} // namespace uclang
#endif
