// The rest of a `#pragma uclang` line, with its macros expanded.
#ifndef UCLANG_PASSES_CLANG_PRAGMA_LINE_H
#define UCLANG_PASSES_CLANG_PRAGMA_LINE_H

#include <clang/Lex/Preprocessor.h>

namespace uclang {

class PragmaLine {
public:
  explicit PragmaLine(clang::Preprocessor &preprocessor);

  [[nodiscard]] const std::string &text() const { return spelling; }
  // The tokens that start within [begin, end) of the text.
  [[nodiscard]] llvm::ArrayRef<clang::Token> tokensIn(size_t begin, size_t end) const;
  [[nodiscard]] clang::SourceLocation locationOf(size_t offset) const;

private:
  [[nodiscard]] size_t indexOf(size_t offset) const;

  std::string spelling;
  llvm::SmallVector<clang::Token> tokens; // The last one ends the line.
  llvm::SmallVector<size_t> offsets;
};

// Appends to `tokens` those of `words`, which are punctuation, names and literals of our own.
void appendTokens(clang::Preprocessor &preprocessor, llvm::SmallVectorImpl<clang::Token> &tokens,
                  clang::SourceLocation location, llvm::ArrayRef<llvm::StringRef> words);

// Makes `tokens` the next that the preprocessor reads.
void enterTokens(clang::Preprocessor &preprocessor, llvm::ArrayRef<clang::Token> tokens,
                 bool expandMacros);

} // namespace uclang
#endif
