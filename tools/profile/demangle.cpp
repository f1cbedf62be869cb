// A bridge to LLVM's demangler.
#include "tools/profile/demangle.h"
#include "llvm/Demangle/Demangle.h"

char *uc_demangled_base_name(const char *symbol) {
  llvm::ItaniumPartialDemangler demangler;
  return demangler.partialDemangle(symbol) ? nullptr
                                           : demangler.getFunctionBaseName(nullptr, nullptr);
}
