// Describes functions and loops of the AST as selectors see them.
#ifndef UCLANG_PASSES_CLANG_PLACES_H
#define UCLANG_PASSES_CLANG_PLACES_H

#include "passes/clang/source_index.h"
#include "passes/llvm/stamp_writer.h"
#include <clang/AST/Mangle.h>

namespace uclang {

class Places {
public:
  Places(clang::ASTContext &context, SourceIndex &index);

  // The names that the function can have in the IR. None, if there can be no code for it.
  std::vector<std::string> symbolsOf(const clang::Decl &function);
  Place of(const SourceFunction &function);
  Place of(const SourceLoop &loop, const SourceFunction &function);
  // Of every function that the user wrote, and every loop in it.
  std::vector<Place> all();

  const std::string cpu;

private:
  std::vector<std::string> namesOf(const clang::Decl &function);
  Place at(clang::SourceLocation location, const SourceFunction &function);

  clang::ASTContext &context;
  SourceIndex &index;
  std::unique_ptr<clang::MangleContext> mangler;
  llvm::DenseMap<const clang::Decl *, std::vector<std::string>> knownNames;
};

} // namespace uclang
#endif
