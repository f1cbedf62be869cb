/* What uclang knows of clang's options. */
#ifndef UCLANG_COMMON_OPTIONS_H
#define UCLANG_COMMON_OPTIONS_H

/* uclang's only option of its own. */
#define UC_POLICY_OPTION "--unroll-policy"

/* How many of the arguments after `option` are its values: 1 for "-o", 0 for "-oFILE". */
unsigned uc_value_count(const char *option);

/* What follows `prefix` in `text`, or NULL if it starts otherwise. */
const char *uc_after(const char *text, const char *prefix);

#endif
