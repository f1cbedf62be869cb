/* Writes the selectors with which a policy rule names one loop. */
#ifndef UCLANG_TOOLS_RECORDS_SELECTORS_H
#define UCLANG_TOOLS_RECORDS_SELECTORS_H

#include "tools/records/loops.h"

/* `file = "/src/fir.c"; function = "fir"; loop = "1.2";` for a policy file in the real path
 * `directory`, with `line` too if the loop has namesakes. They select no other loop of the records
 * but its twins. A new string, or NULL if no selector names the loop. */
char *uc_selectors_for(const struct uc_source_loop *loop, const char *directory);

#endif
