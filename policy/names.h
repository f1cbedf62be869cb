/* Names as selectors spell them: those of C++ functions, and of processors. */
#ifndef UCLANG_POLICY_NAMES_H
#define UCLANG_POLICY_NAMES_H

#include "policy/values.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Shortens "Fir<int, 4>::operator<< <char>" to "Fir::operator<<", in place. */
void uc_strip_template_arguments(char *name);

/* What -march or -mcpu named, given LLVM's processor and its comma-separated features. */
struct uc_text uc_cpu_name(const char *cpu, const char *features);

#ifdef __cplusplus
}
#endif
#endif
