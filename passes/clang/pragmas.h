// Works out from the marks of a whole translation unit which pragmas hold where.
#ifndef UCLANG_PASSES_CLANG_PRAGMAS_H
#define UCLANG_PASSES_CLANG_PRAGMAS_H

#include "passes/clang/marks.h"
#include "passes/clang/source_index.h"
#include "policy/pragma_scopes.h"

namespace uclang {

class Pragmas {
public:
  // Reports every pragma that is out of place or has an unfit value.
  Pragmas(clang::ASTContext &context, std::vector<Mark> marks, const SourceIndex &index);

  // From all but loop pragmas, for what is written at `location` in `function`.
  [[nodiscard]] uc_settings scopeSettings(clang::SourceLocation location,
                                          const clang::Decl &function) const;
  [[nodiscard]] uc_settings loopSettings(const SourceLoop &loop) const;

private:
  struct ScopeStart {
    clang::SourceLocation location;
    const uc_scope *scope;
  };

  void add(const Mark &mark);
  void addPragma(const Mark &mark);
  void enterScope(const uc_pragma &pragma, clang::SourceLocation location);
  void attachToFunction(clang::SourceLocation end);
  void checkLoops();
  void evaluate(uc_pragma &pragma, llvm::ArrayRef<const clang::Expr *> &values) const;
  void layFunction(const clang::Decl &function, uc_settings &settings) const;
  [[nodiscard]] bool isBefore(clang::SourceLocation a, clang::SourceLocation b) const;

  clang::ASTContext &context;
  const SourceIndex &index;
  std::unique_ptr<uc_scopes, void (*)(uc_scopes *)> scopes{uc_scopes_new(), uc_scopes_free};
  std::vector<ScopeStart> starts;
  std::vector<clang::SourceLocation> openPushes;
  std::vector<clang::SourceLocation> sortedNames;
  // Pragmas that wait for their loop or function, and where the last for a function is.
  std::vector<uc_pragma> forLoop, forFunction;
  clang::SourceLocation lastForFunction;
  // By the loop's keyword, and by the function's name.
  llvm::DenseMap<clang::SourceLocation, std::vector<uc_pragma>> ofLoop, ofFunction;
  llvm::DenseMap<clang::SourceLocation, uc_settings> ofAttribute;
};

} // namespace uclang
#endif
