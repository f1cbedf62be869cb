/* Spellings of C++ function names. */
#ifndef UCLANG_POLICY_NAMES_H
#define UCLANG_POLICY_NAMES_H

#ifdef __cplusplus
extern "C" {
#endif

/* Shortens "Fir<int, 4>::operator<< <char>" to "Fir::operator<<", in place. */
void uc_strip_template_arguments(char *name);

#ifdef __cplusplus
}
#endif
#endif
