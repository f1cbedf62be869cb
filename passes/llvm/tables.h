// Brings constant tables into the context of the trials: each once, however many trials read it.
#ifndef UCLANG_PASSES_LLVM_TABLES_H
#define UCLANG_PASSES_LLVM_TABLES_H

#include <llvm/IR/Constant.h>
#include <llvm/IR/ValueMap.h>

namespace uclang {

class Tables {
public:
  explicit Tables(llvm::LLVMContext &context) : context(context) {}
  // An equal constant in the trials' context, or null if it holds addresses.
  llvm::Constant *import(llvm::Constant *contents);

private:
  llvm::Type *importType(llvm::Type *type);
  llvm::Constant *rebuild(llvm::Constant *contents);

  llvm::LLVMContext &context;
  llvm::ValueMap<llvm::Constant *, llvm::Constant *> imported;
};

} // namespace uclang
#endif
