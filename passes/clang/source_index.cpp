// Tagging wraps a loop in an attribute, in place. It needs no debug information, and tells apart
// the loops that come from one macro.
#include "passes/clang/source_index.h"
#include "passes/clang/handlers.h"
#include "passes/llvm/compat.h"
#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/RecursiveASTVisitor.h>
#include <llvm/ADT/SmallPtrSet.h>

using namespace clang;

namespace uclang {
namespace {

Stmt *withoutAttributes(Stmt *statement) {
  while (auto *attributed = dyn_cast<AttributedStmt>(statement))
    statement = attributed->getSubStmt();
  return statement;
}

bool isLoop(const Stmt &statement, const ASTContext &context) {
  if (const auto *loop = dyn_cast<DoStmt>(&statement)) {
    const Expr *condition = loop->getCond();
    bool repeats = true;
    return condition->isValueDependent() || !condition->isIntegerConstantExpr(context) ||
           !condition->EvaluateAsBooleanCondition(repeats, context) || repeats;
  }
  return isa<ForStmt, WhileStmt, CXXForRangeStmt>(statement);
}

bool isUnrollHint(const Attr *attribute) {
  const auto *hint = dyn_cast<LoopHintAttr>(attribute);
  return isa<OpenCLUnrollHintAttr>(attribute) ||
         (hint && (hint->getOption() == LoopHintAttr::Unroll ||
                   hint->getOption() == LoopHintAttr::UnrollCount));
}

bool jamsInnerLoop(const Attr *attribute) {
  const auto *hint = dyn_cast<LoopHintAttr>(attribute);
  return hint && (hint->getOption() == LoopHintAttr::UnrollAndJam ||
                  hint->getOption() == LoopHintAttr::UnrollAndJamCount);
}

// These hold for the calls within a statement, until the next statement with attributes.
bool governsCalls(const Attr *attribute) {
  return isa<NoMergeAttr, NoInlineAttr, AlwaysInlineAttr>(attribute) ||
         compat::isNoConvergent(*attribute);
}

// Code generation reads the result of the constant. If the tagged statement is shared with a
// template, a later instance reads the expression instead: the user's own, or a harmless 1.
const Attr *makeTag(ASTContext &context, unsigned tag, const CodeAlignAttr *displaced) {
  Expr *expression =
      displaced
          ? displaced->getAlignment()->IgnoreImplicit()
          : IntegerLiteral::Create(context, llvm::APInt(context.getIntWidth(context.IntTy), 1),
                                   context.IntTy, SourceLocation());
  Expr *constant = ConstantExpr::Create(context, expression, APValue(llvm::APSInt::get(tag)));
  return CodeAlignAttr::CreateImplicit(context, constant,
                                       displaced ? displaced->getRange() : SourceRange());
}

} // namespace

// A place in the tree that holds a statement.
struct SourceIndex::Slot {
  Stmt **statement;
  const Stmt *parent = nullptr;
  const AttributedStmt *attributed = nullptr; // The nearest around it.
  unsigned depth = 0;                         // The loops around it.
  bool isOpenMPLoop = false;
};

class SourceIndex::Visitor : public RecursiveASTVisitor<Visitor> {
public:
  explicit Visitor(SourceIndex &index) : index(index) {}

  static bool shouldVisitTemplateInstantiations() { return true; }
  static bool shouldVisitImplicitCode() { return true; } // Leads to the functions of lambdas.

  // NOLINTNEXTLINE(misc-no-recursion)
  bool TraverseDecl(Decl *decl) {
    if (isa_and_nonnull<FunctionDecl, ObjCMethodDecl, BlockDecl>(decl) && !index.addFunction(*decl))
      return true;
    return RecursiveASTVisitor::TraverseDecl(decl);
  }

  bool VisitStaticAssertDecl(StaticAssertDecl *decl) {
    const Expr *&known = index.assertions[decl->getLocation()];
    if (!known || decl->getAssertExpr()->isValueDependent())
      known = decl->getAssertExpr();
    return true;
  }

  bool VisitVarDecl(VarDecl *variable) {
    const Expr *value = variable->isFileVarDecl() ? variable->getInit() : nullptr;
    if (const auto *lambda =
            dyn_cast_or_null<LambdaExpr>(value ? value->IgnoreUnlessSpelledInSource() : nullptr))
      index.variables[lambda->getLambdaClass()] = variable;
    return true;
  }

private:
  SourceIndex &index;
};

const Decl &patternOf(const Decl &function) {
  const auto *decl = dyn_cast<FunctionDecl>(&function);
  const Decl *pattern = decl ? decl->getTemplateInstantiationPattern() : nullptr;
  return *(pattern ? pattern : &function);
}

const Decl *enclosingFunction(const Decl &function) {
  const DeclContext *around = function.getDeclContext();
  if (isLambdaCallOperator(dyn_cast<DeclContext>(&function)))
    around = around->getParent();
  else if (!isa<BlockDecl>(function))
    return nullptr;
  while (isa<CapturedDecl>(around))
    around = around->getParent();
  return around->isFunctionOrMethod() ? cast<Decl>(around) : nullptr;
}

const Decl &outermostFunction(const Decl &function) {
  const Decl *outermost = &function;
  while (const Decl *around = enclosingFunction(*outermost))
    outermost = around;
  return *outermost;
}

void SourceIndex::add(Decl *decl) { Visitor(*this).TraverseDecl(decl); }

// Visits the slot of each loop in source order. Expressions nest too deeply for recursion.
template <typename Visit>
void SourceIndex::walk(const Decl &function, bool intoLambdas, Visit visit) {
  std::deque<Stmt *> roots{function.getBody()}; // Never loops themselves, so copies will do.
  SmallVector<Slot, 32> work{{&roots.back()}};
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
    for (const CXXCtorInitializer *initializer : llvm::reverse(constructor->inits()))
      if (initializer->isWritten())
        work.push_back({&roots.emplace_back(initializer->getInit())});
  while (!work.empty()) {
    Slot slot = work.pop_back_val();
    if (!*slot.statement)
      continue;
    Stmt *statement = withoutAttributes(*slot.statement);
    Slot inner = {nullptr, statement, slot.attributed, slot.depth};
    if (const auto *attributed = dyn_cast<AttributedStmt>(*slot.statement))
      inner.attributed = attributed;
    if (isLoop(*statement, context)) {
      visit(slot);
      inner.depth++;
    } else if (isa<DoStmt>(statement) && &patternOf(function) == &function) {
      runOnce.insert(statement->getBeginLoc());
    }
    const auto push = [&](Stmt *&child) {
      inner.statement = &child;
      work.push_back(inner);
    };
    const size_t first = work.size();
    if (auto *region = dyn_cast<CapturedStmt>(statement)) {
      inner.isOpenMPLoop = slot.isOpenMPLoop || isa_and_nonnull<OMPLoopDirective>(slot.parent);
      push(*region->children().end()); // Its body is kept just past its captures.
    } else if (auto *block = dyn_cast<BlockExpr>(statement)) {
      push(roots.emplace_back(block->getBody()));
    } else if (auto *lambda = dyn_cast<LambdaExpr>(statement); lambda && !intoLambdas) {
      for (Expr *capture : lambda->capture_inits())
        push(roots.emplace_back(capture));
    } else {
      for (Stmt *&child : statement->children())
        push(child);
    }
    std::reverse(work.begin() + static_cast<ptrdiff_t>(first), work.end());
  }
}

// Returns whether there may be anything new inside it.
bool SourceIndex::addFunction(const Decl &decl) {
  const auto *function = dyn_cast<FunctionDecl>(&decl);
  if (!decl.isImplicit())
    names.insert(decl.getLocation());
  const bool isDefinition = function ? function->doesThisDeclarationHaveABody() : decl.hasBody();
  if (!isDefinition || !decl.getBody() || (isa<BlockDecl>(decl) && enclosingFunction(decl)))
    return true;
  if (!seen.insert(&decl).second)
    return false;
  SourceFunction &definition = definitions.emplace_back(SourceFunction{&decl, {}});
  llvm::SmallPtrSet<const SourceLoop *, 8> found;
  walk(decl, false, [&](const Slot &slot) {
    if (const SourceLoop *loop = &addLoop(slot, definition); found.insert(loop).second)
      definition.loops.push_back(loop);
  });
  return true;
}

bool SourceIndex::mayTag(const Slot &slot, const Decl &function) const {
  if (tagging == Tagging::None || cast<DeclContext>(function).isDependentContext())
    return false;
  const auto *decl = dyn_cast<FunctionDecl>(&function);
  if (tagging == Tagging::Unshared && (!decl || decl->isInlined() || &patternOf(*decl) != decl))
    return false;
  // clang would drop the tag.
  if (slot.attributed && llvm::any_of(slot.attributed->getAttrs(), jamsInnerLoop))
    return false;
  // These parents insist on a bare loop.
  return !isa_and_nonnull<OMPCanonicalLoop, OMPExecutableDirective>(slot.parent) &&
         !(isa_and_nonnull<LabelStmt>(slot.parent) && compat::hasNamedLoops(context.getLangOpts()));
}

const SourceLoop &SourceIndex::addLoop(const Slot &slot, const SourceFunction &function) {
  Stmt *statement = withoutAttributes(*slot.statement);
  const bool tags = mayTag(slot, *function.decl);
  // One loop may stand in several wrappers, whose attributes differ from instance to instance.
  if (const SourceLoop *known = loopOf.lookup(*slot.statement); known && known->isTagged)
    return *known;

  SourceLoop &loop = allLoops.emplace_back(SourceLoop{statement->getBeginLoc(), &function});
  SmallVector<const Attr *> attributes;
  const CodeAlignAttr *alignment = nullptr;
  for (Stmt *layer = *slot.statement; layer != statement;
       layer = cast<AttributedStmt>(layer)->getSubStmt())
    for (const Attr *attribute : cast<AttributedStmt>(layer)->getAttrs()) {
      if (const Expr *wrapper = wrapperIn(*attribute))
        wrappers[loop.keyword] = wrapper;
      else if (const auto *align = dyn_cast<CodeAlignAttr>(attribute))
        alignment = align->getLocation().isValid() ? align : alignment;
      else
        attributes.push_back(attribute);
    }
  // Where it is missing, tagging an earlier instance took it from the template.
  loop.wrapper = wrappers.lookup(loop.keyword);
  loop.hasUnrollHint = llvm::any_of(attributes, isUnrollHint);
  if (!tags)
    return loop;

  loop.isTagged = true;
  if (attributes.empty() && !alignment) {
    loop.isBareOpenMPLoop = slot.isOpenMPLoop;
    if (slot.attributed)
      llvm::copy_if(slot.attributed->getAttrs(), std::back_inserter(attributes), governsCalls);
  }
  if (alignment)
    loop.alignment = alignment->getAlignment()->EvaluateKnownConstInt(context).getZExtValue();
  attributes.push_back(makeTag(context, firstTag + allLoops.size() - 1, alignment));
  *slot.statement =
      AttributedStmt::Create(context, (*slot.statement)->getBeginLoc(), attributes, statement);
  if (const auto *region = dyn_cast_or_null<CapturedStmt>(slot.parent))
    const_cast<CapturedDecl *>(region->getCapturedDecl())->setBody(*slot.statement);
  loopOf[*slot.statement] = &loop;
  return loop;
}

const NamedDecl *SourceIndex::namesakeOf(const Decl &function) const {
  const VarDecl *variable = variables.lookup(function.getDeclContext());
  return variable ? variable : dyn_cast<NamedDecl>(&function);
}

const SourceLoop *SourceIndex::taggedWith(uint64_t tag) const {
  return tag >= firstTag && tag - firstTag < allLoops.size() ? &allLoops[tag - firstTag] : nullptr;
}

// Counts in the template, so that a position means the same in every instance.
std::string SourceIndex::positionOf(const SourceLoop &loop) {
  const auto number = [&](const Decl &function) {
    SmallVector<unsigned> path;
    llvm::DenseSet<SourceLocation> counted;
    walk(function, true, [&](const Slot &slot) {
      const SourceLocation keyword = withoutAttributes(*slot.statement)->getBeginLoc();
      if (!counted.insert(keyword).second)
        return;
      path.resize(slot.depth + 1);
      path.back()++;
      std::string position;
      llvm::raw_string_ostream text(position);
      llvm::interleave(path, text, ".");
      positions.try_emplace(keyword, position);
    });
  };
  // A lambda in a default argument is no part of the body around it.
  for (const Decl *function : {&outermostFunction(*loop.function->decl), loop.function->decl})
    if (!positions.contains(loop.keyword))
      number(patternOf(*function));
  return positions.lookup(loop.keyword);
}

} // namespace uclang
