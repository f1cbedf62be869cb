/* What the tools need of LLVM that it offers in C++ alone. */
#ifndef UCLANG_TOOLS_RECORDS_BRIDGE_H
#define UCLANG_TOOLS_RECORDS_BRIDGE_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The value of a quoted YAML scalar. A new string. */
char *uc_yaml_value(const char *scalar, size_t length);

/* The text with U+FFFD for whatever is not UTF-8. A new string, whose length goes to `length`. */
char *uc_valid_utf8(const char *text, size_t *length);

/* While crashes are caught, uc_survives returns false if `work` crashes. */
void uc_catch_crashes(bool on);
bool uc_survives(void (*work)(void *), void *argument);

#ifdef __cplusplus
}
#endif
#endif
