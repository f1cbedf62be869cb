// Finds the functions and loops of a translation unit, and tags the loops before code is generated
// for them, so that each can be found again in the IR.
#ifndef UCLANG_PASSES_CLANG_SOURCE_INDEX_H
#define UCLANG_PASSES_CLANG_SOURCE_INDEX_H

#include <clang/AST/Decl.h>
#include <deque>
#include <llvm/ADT/DenseSet.h>

namespace uclang {

struct SourceFunction;

// A tag is an alignment, which clang copies into the loop's ID as llvm.loop.align. Users may ask
// for 4096 at most.
constexpr unsigned firstTag = 8192;

struct SourceLoop {
  clang::SourceLocation keyword;
  // The first to have it: instances of a template share what depends on no parameter.
  const SourceFunction *function = nullptr;
  const clang::Expr *wrapper = nullptr; // See handlers.h.
  unsigned alignment = 0;               // The user's own, which the tag displaced.
  bool isTagged = false;
  bool hasUnrollHint = false;
  // Its tag makes clang mark it against unrolling at -O1, which clang would not do otherwise.
  bool isBareOpenMPLoop = false;
};

struct SourceFunction {
  const clang::Decl *decl;
  // Those of its blocks and OpenMP regions too. A lambda is a function apart.
  std::vector<const SourceLoop *> loops;
};

// The function as it is written: the template, for one of its instances.
const clang::Decl &patternOf(const clang::Decl &function);
// The function in which a lambda is written, else null.
const clang::Decl *enclosingFunction(const clang::Decl &function);
const clang::Decl &outermostFunction(const clang::Decl &function);

class SourceIndex {
public:
  enum class Tagging : char {
    None,
    Unshared, // Only in bodies that stay out of the module file that is being written.
    All,
  };

  SourceIndex(clang::ASTContext &context, Tagging tagging) : context(context), tagging(tagging) {}

  // Takes in all that `decl` contains and that is new.
  void add(clang::Decl *decl);

  [[nodiscard]] const std::deque<SourceFunction> &functions() const { return definitions; }
  [[nodiscard]] const std::deque<SourceLoop> &loops() const { return allLoops; }
  // The locations of the names of all functions, whether defined or only declared.
  [[nodiscard]] const llvm::DenseSet<clang::SourceLocation> &functionNames() const { return names; }
  [[nodiscard]] const clang::Expr *assertionAt(clang::SourceLocation location) const {
    return assertions.lookup(location);
  }
  // Whether this is the keyword of a `do ... while (0)`, which is no loop.
  [[nodiscard]] bool runsOnce(clang::SourceLocation keyword) const {
    return runOnce.contains(keyword);
  }
  // What gives `function` its name: for a lambda outside any function, its variable.
  [[nodiscard]] const clang::NamedDecl *namesakeOf(const clang::Decl &function) const;
  [[nodiscard]] const SourceLoop *taggedWith(uint64_t tag) const;
  // As a `loop` selector names it.
  std::string positionOf(const SourceLoop &loop);

private:
  class Visitor;
  struct Slot;

  template <typename Visit> void walk(const clang::Decl &function, bool intoLambdas, Visit visit);
  bool addFunction(const clang::Decl &decl);
  const SourceLoop &addLoop(const Slot &slot, const SourceFunction &function);
  [[nodiscard]] bool mayTag(const Slot &slot, const clang::Decl &function) const;

  clang::ASTContext &context;
  Tagging tagging;
  std::deque<SourceFunction> definitions;
  std::deque<SourceLoop> allLoops;
  llvm::DenseSet<const clang::Decl *> seen;
  llvm::DenseSet<clang::SourceLocation> names, runOnce;
  llvm::DenseMap<const clang::DeclContext *, const clang::VarDecl *> variables;
  llvm::DenseMap<const clang::Stmt *, const SourceLoop *> loopOf;
  llvm::DenseMap<clang::SourceLocation, const clang::Expr *> assertions, wrappers;
  llvm::DenseMap<clang::SourceLocation, std::string> positions;
};

} // namespace uclang
#endif
