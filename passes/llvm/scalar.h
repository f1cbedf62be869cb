// Keeps the code of loops under `vectorize = false` from LLVM's straight-line vectorizer, which
// reads no loop metadata and can only be skipped for a whole function.
#ifndef UCLANG_PASSES_LLVM_SCALAR_H
#define UCLANG_PASSES_LLVM_SCALAR_H

namespace llvm {
class Function;
class Loop;
} // namespace llvm

namespace uclang {

// Marks the loop's instructions, which stay known once it is unrolled away and inlined.
void markIfScalar(const llvm::Loop &loop);
bool holdsScalarCode(const llvm::Function &function);
void unmarkScalarCode(llvm::Function &function);

} // namespace uclang
#endif
