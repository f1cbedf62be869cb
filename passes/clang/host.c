/* Stops a clang of another version, which was given this plugin by hand, before the plugin
 * registers anything with it and it crashes. */
#include <dlfcn.h>
#include <llvm-c/Core.h>
#include <llvm/Config/llvm-config.h>
#include <stdbool.h>

/* Calls bound by the linker reach our own copy of LLVM. A look-up finds the host's first. */
__attribute__((constructor(101))) static void check_host(void) {
  void (*get_version)(unsigned *, unsigned *, unsigned *) = dlsym(RTLD_DEFAULT, "LLVMGetVersion");
  void (*report_fatal_error)(const char *, bool) =
      dlsym(RTLD_DEFAULT, "_ZN4llvm18report_fatal_errorEPKcb");
  if (!get_version || !report_fatal_error)
    return;
  unsigned major, minor, patch;
  get_version(&major, &minor, &patch);
  /* An LLVM too old to tell its version leaves that call to ours, but not this older one. */
  LLVMContextRef (*create_context)(void) = dlsym(RTLD_DEFAULT, "LLVMContextCreate");
  if (create_context == LLVMContextCreate && major == LLVM_VERSION_MAJOR)
    return;
  /* clang would take the error for a crash of its own, and ask for a bug report. */
  void (*stop_recovering)(void) = dlsym(RTLD_DEFAULT, "_ZN4llvm20CrashRecoveryContext7DisableEv");
  if (stop_recovering)
    stop_recovering();
  report_fatal_error("uclang's plugin needs clang " UCLANG_LLVM_MAJOR "; run uclang instead",
                     false);
}
