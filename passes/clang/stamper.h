// Swaps the tags in freshly generated IR for stamps.
#ifndef UCLANG_PASSES_CLANG_STAMPER_H
#define UCLANG_PASSES_CLANG_STAMPER_H

#include "passes/clang/pragmas.h"
#include "passes/llvm/stamp_writer.h"

namespace uclang {

// All that the front end has learnt of a translation unit.
struct Unit {
  clang::ASTContext &context;
  SourceIndex &index;
  const Pragmas &pragmas;
  uc_policy &policy;
  uc_settings flags;
  bool offByDefault;  // clang marks every loop against unrolling.
  bool taggedTooLate; // Code for some functions may have been generated before their tags.
};

void stampModule(llvm::Module &module, const Unit &unit);

} // namespace uclang
#endif
