#ifndef UCLANG_PASSES_LLVM_REMARKS_H
#define UCLANG_PASSES_LLVM_REMARKS_H

#include "passes/session.h"
#include <llvm/IR/Module.h>

namespace uclang {

// Whether uclang's remarks go anywhere: to the terminal or to an optimization record.
bool remarksAreRead(llvm::LLVMContext &context);

// Gives each loop its verdict, once the module's last loop pass has run.
void publishVerdicts(uc_session &session, llvm::Module &module);

} // namespace uclang
#endif
