// Puts the marks in source order, evaluates their expressions, and attaches each to its scope.
#include "passes/clang/pragmas.h"
#include "passes/clang/handlers.h"
#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

using namespace clang;

namespace uclang {
namespace {

uc_pragma ofKind(uc_pragma_kind kind) {
  uc_pragma pragma{};
  pragma.kind = kind;
  return pragma;
}

uc_settings gccSettings(const Mark &mark, const SourceManager &sources) {
  const PresumedLoc written = writtenAt(sources, mark.location);
  uc_text others;
  return uc_gcc_settings(uc_gcc_read_options(mark.text.begin(), &others), written.getFilename(),
                         written.getLine());
}

} // namespace

Pragmas::Pragmas(ASTContext &context, std::vector<Mark> marks, const SourceIndex &index)
    : context(context), index(index) {
  // Only attributes share a location, and they arrive in order.
  llvm::erase_if(marks, [&](const Mark &mark) {
    if (mark.kind == MarkKind::GccAttribute)
      add(mark);
    return mark.kind == MarkKind::GccAttribute;
  });
  llvm::sort(marks, [&](const Mark &a, const Mark &b) { return isBefore(a.location, b.location); });
  for (const Mark &mark : marks)
    add(mark);
  checkLoops();
  // What a precompiled header pushes, the file that uses it may pop.
  if (context.TUKind != TU_Prefix)
    for (const SourceLocation push : openPushes)
      reportError(context.getDiagnostics(), push, "'#pragma uclang push' has no matching 'pop'");
}

bool Pragmas::isBefore(SourceLocation a, SourceLocation b) const {
  if (a.isInvalid() || b.isInvalid())
    return a.isInvalid() && b.isValid();
  return context.getSourceManager().isBeforeInTranslationUnit(a, b);
}

void Pragmas::add(const Mark &mark) {
  switch (mark.kind) {
  case MarkKind::Pragma:
    addPragma(mark);
    break;
  case MarkKind::LoopKeyword:
    if (index.runsOnce(mark.location))
      reportError(context.getDiagnostics(), mark.location,
                  "'#pragma uclang loop' has no effect on 'do ... while (0)'; put it before the "
                  "loop inside");
    ofLoop[mark.location] = std::exchange(forLoop, {});
    break;
  case MarkKind::FunctionEnd:
    attachToFunction(mark.location);
    break;
  case MarkKind::GccAttribute:
    ofAttribute[mark.location] = gccSettings(mark, context.getSourceManager());
    break;
  case MarkKind::GccOptimize: {
    uc_pragma pragma = ofKind(UC_PRAGMA_GCC_OPTIMIZE);
    pragma.settings = gccSettings(mark, context.getSourceManager());
    enterScope(pragma, mark.location);
    break;
  }
  case MarkKind::GccPush:
    enterScope(ofKind(UC_PRAGMA_GCC_PUSH), mark.location);
    break;
  case MarkKind::GccPop:
    enterScope(ofKind(UC_PRAGMA_GCC_POP), mark.location);
    break;
  case MarkKind::GccReset:
    enterScope(ofKind(UC_PRAGMA_GCC_RESET), mark.location);
    break;
  }
}

void Pragmas::addPragma(const Mark &mark) {
  const PresumedLoc written = writtenAt(context.getSourceManager(), mark.location);
  uc_pragma pragma;
  uc_pragma_error error;
  if (!uc_pragma_parse(mark.text.begin(), written.getFilename(), written.getLine(), &pragma,
                       &error)) {
    reportError(context.getDiagnostics(), mark.location, error.message.at);
    return;
  }
  if (pragma.kind == UC_PRAGMA_LOOP) {
    forLoop.push_back(pragma);
    return;
  }
  const Expr *wrapper = pragma.expression_count ? index.assertionAt(mark.location) : nullptr;
  if (pragma.expression_count && (!wrapper || wrapper->isValueDependent())) {
    reportError(context.getDiagnostics(), mark.location,
                "only '#pragma uclang loop' may have a value that depends on a template parameter");
  } else {
    const auto values = wrappedValues(wrapper);
    ArrayRef<const Expr *> unused = values;
    evaluate(pragma, unused);
  }
  if (pragma.kind == UC_PRAGMA_FUNCTION) {
    forFunction.push_back(pragma);
    lastForFunction = mark.location;
  } else {
    enterScope(pragma, mark.location);
  }
}

void Pragmas::enterScope(const uc_pragma &pragma, SourceLocation location) {
  const char *file = writtenAt(context.getSourceManager(), location).getFilename();
  if (!uc_scopes_add(scopes.get(), &pragma, file))
    reportError(context.getDiagnostics(), location, "'#pragma uclang pop' has no matching 'push'");
  else if (pragma.kind == UC_PRAGMA_PUSH)
    openPushes.push_back(location);
  else if (pragma.kind == UC_PRAGMA_POP)
    openPushes.pop_back();
  starts.push_back({location, uc_scopes_current(scopes.get())});
}

void Pragmas::attachToFunction(SourceLocation end) {
  const auto inOrder = [&](SourceLocation a, SourceLocation b) { return isBefore(a, b); };
  if (sortedNames.empty()) {
    sortedNames.assign(index.functionNames().begin(), index.functionNames().end());
    llvm::sort(sortedNames, inOrder);
  }
  const auto name = llvm::lower_bound(sortedNames, lastForFunction, inOrder);
  if (name != sortedNames.end() && isBefore(*name, end))
    ofFunction[*name] = forFunction;
  else
    reportError(context.getDiagnostics(), lastForFunction,
                "expected a function after '#pragma uclang function'");
  forFunction.clear();
}

// Takes the pragma's values from the front of `values`.
void Pragmas::evaluate(uc_pragma &pragma, ArrayRef<const Expr *> &values) const {
  for (const uc_expression &expression : ArrayRef(pragma.expressions, pragma.expression_count)) {
    uc_setting &setting = pragma.settings.at[expression.key];
    if (values.empty()) { // In a template, which has no code of its own.
      setting = {};
      continue;
    }
    const Expr *value = values.front();
    values = values.drop_front();
    Expr::EvalResult result;
    const bool isNatural = value->EvaluateAsInt(result, context, Expr::SE_NoSideEffects, true) &&
                           !result.Val.getInt().isNegative();
    const uint64_t number = isNatural ? result.Val.getInt().getLimitedValue() : UINT64_MAX;
    if (!uc_set_number(expression.key, &setting.value, expression.index, number))
      reportError(context.getDiagnostics(), value->getExprLoc(), uc_expectation(expression.key).at);
  }
}

// A value that is the same in every instance of a template is reported once.
void Pragmas::checkLoops() {
  llvm::DenseSet<const Expr *> checked;
  for (const SourceLoop &loop : index.loops())
    if (loop.wrapper && checked.insert(loop.wrapper).second)
      std::ignore = loopSettings(loop);
}

uc_settings Pragmas::loopSettings(const SourceLoop &loop) const {
  const bool isKnown = loop.wrapper && !loop.wrapper->isValueDependent();
  const auto values = wrappedValues(isKnown ? loop.wrapper : nullptr);
  ArrayRef<const Expr *> unused = values;
  uc_settings settings{};
  for (uc_pragma pragma : ofLoop.lookup(loop.keyword)) {
    evaluate(pragma, unused);
    uc_overlay(&settings, &pragma.settings);
  }
  return settings;
}

void Pragmas::layFunction(const Decl &function, uc_settings &settings) const {
  SmallVector<SourceLocation> names;
  for (const Decl *decl = patternOf(function).getMostRecentDecl(); decl;
       decl = decl->getPreviousDecl())
    names.insert(names.begin(), decl->getLocation());
  for (const SourceLocation name : names)
    if (const auto attribute = ofAttribute.find(name); attribute != ofAttribute.end())
      uc_overlay(&settings, &attribute->second);
  for (const SourceLocation name : names)
    for (const uc_pragma &pragma : ofFunction.lookup(name))
      uc_overlay(&settings, &pragma.settings);
}

uc_settings Pragmas::scopeSettings(SourceLocation location, const Decl &function) const {
  const auto next = llvm::partition_point(
      starts, [&](const ScopeStart &start) { return isBefore(start.location, location); });
  uc_settings settings{};
  uc_scopes_lay(scopes.get(), next == starts.begin() ? nullptr : std::prev(next)->scope,
                writtenAt(context.getSourceManager(), location).getFilename(), &settings);
  SmallVector<const Decl *> nest;
  for (const Decl *decl = &function; decl; decl = enclosingFunction(*decl))
    nest.push_back(decl);
  for (const Decl *decl : llvm::reverse(nest))
    layFunction(*decl, settings);
  return settings;
}

} // namespace uclang
