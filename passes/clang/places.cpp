// A function goes by its qualified name, with and without template arguments, and by its symbols.
// What is written inside it goes by the same names.
#include "passes/clang/places.h"
#include "passes/clang/marks.h"
#include "policy/names.h"
#include <clang/AST/ASTContext.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/Basic/TargetInfo.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace uclang {
namespace {

// A constructor or destructor is compiled in several variants.
SmallVector<GlobalDecl, 3> variantsOf(const FunctionDecl &function) {
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
    return {{constructor, Ctor_Complete}, {constructor, Ctor_Base}};
  if (const auto *destructor = dyn_cast<CXXDestructorDecl>(&function))
    return {{destructor, Dtor_Complete}, {destructor, Dtor_Base}, {destructor, Dtor_Deleting}};
  return {GlobalDecl(&function)};
}

std::string cpuOf(const TargetOptions &target) {
  return uc_cpu_name(target.CPU.c_str(), llvm::join(target.Features, ",").c_str()).at;
}

} // namespace

Places::Places(ASTContext &context, SourceIndex &index)
    : cpu(cpuOf(context.getTargetInfo().getTargetOpts())), context(context), index(index),
      mangler(context.createMangleContext()) {}

std::vector<std::string> Places::symbolsOf(const Decl &function) {
  const auto *decl = dyn_cast<FunctionDecl>(&function);
  if (!decl || decl->isDependentContext() || decl->isConsteval() ||
      !(decl->isUsed() || context.DeclMustBeEmitted(decl)))
    return {};
  if (!mangler->shouldMangleDeclName(decl))
    return {decl->getNameAsString()};
  std::vector<std::string> symbols;
  for (const GlobalDecl variant : variantsOf(*decl)) {
    llvm::raw_string_ostream symbol(symbols.emplace_back());
    mangler->mangleName(variant, symbol);
  }
  return symbols;
}

std::vector<std::string> Places::namesOf(const Decl &function) {
  PrintingPolicy style = context.getPrintingPolicy();
  style.SuppressUnwrittenScope = true; // Anonymous and inline namespaces.
  style.AnonymousTagLocations = false;
  std::string qualified;
  std::string withArguments;
  if (const NamedDecl *named = index.namesakeOf(function)) {
    llvm::raw_string_ostream qualifiedText(qualified);
    llvm::raw_string_ostream withArgumentsText(withArguments);
    named->printQualifiedName(qualifiedText, style);
    named->getNameForDiagnostic(withArgumentsText, style, true);
  }
  std::string plain = qualified;
  uc_strip_template_arguments(plain.data());
  plain.resize(strlen(plain.c_str()));
  std::vector<std::string> names = {plain, qualified, withArguments};
  llvm::append_range(names, symbolsOf(function));
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

Place Places::at(SourceLocation location, const SourceFunction &function) {
  const Decl &outermost = outermostFunction(*function.decl);
  if (!knownNames.contains(&outermost))
    knownNames.try_emplace(&outermost, namesOf(outermost));
  const PresumedLoc written = writtenAt(context.getSourceManager(), location);
  return {knownNames.lookup(&outermost),
          "",
          written.getFilename(),
          cpu,
          written.getLine(),
          written.getColumn()};
}

Place Places::of(const SourceFunction &function) {
  return at(patternOf(*function.decl).getLocation(), function);
}

Place Places::of(const SourceLoop &loop, const SourceFunction &function) {
  Place place = at(loop.keyword, function);
  place.position = index.positionOf(loop);
  return place;
}

std::vector<Place> Places::all() {
  std::vector<Place> places;
  for (const SourceFunction &function : index.functions()) {
    if (!function.decl->isImplicit() && !enclosingFunction(*function.decl))
      places.push_back(of(function));
    for (const SourceLoop *loop : function.loops)
      places.push_back(of(*loop, function));
  }
  return places;
}

} // namespace uclang
