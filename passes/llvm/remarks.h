#ifndef UCLANG_PASSES_LLVM_REMARKS_H
#define UCLANG_PASSES_LLVM_REMARKS_H

namespace llvm {
class LLVMContext;
} // namespace llvm

namespace uclang {

// Whether uclang's remarks go anywhere: to the terminal or to an optimization record.
bool remarksAreRead(llvm::LLVMContext &context);

} // namespace uclang
#endif
