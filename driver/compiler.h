/* The clang that uclang was built for. */
#ifndef UCLANG_DRIVER_COMPILER_H
#define UCLANG_DRIVER_COMPILER_H

#define UC_CLANG UCLANG_LLVM_BINDIR "/clang"

/* Becomes that clang. Stops with an error if it is gone, or another has taken its place. */
_Noreturn void uc_exec_clang(const char *const *arguments);

#endif
