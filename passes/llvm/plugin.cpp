// The pass plugin's entry point.
#include <llvm/Plugins/PassPlugin.h>

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "uclang", "", [](llvm::PassBuilder &) {}};
}
