/* LLVM's demangler, which it offers in C++ alone. */
#ifndef UCLANG_TOOLS_PROFILE_DEMANGLE_H
#define UCLANG_TOOLS_PROFILE_DEMANGLE_H

#ifdef __cplusplus
extern "C" {
#endif

/* "run" for the symbol of "dsp::Fir<4>::run(int)". A new string, or NULL if it is not C++'s. */
char *uc_demangled_base_name(const char *symbol);

#ifdef __cplusplus
}
#endif

#endif
