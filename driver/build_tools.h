/* Serves the build tools that have to learn of the policy: make, compiler caches and distcc. */
#ifndef UCLANG_DRIVER_BUILD_TOOLS_H
#define UCLANG_DRIVER_BUILD_TOOLS_H

#include "common/support.h"

/* Appends to `line` any arguments that they need, given the user's `words`. Exits instead where
 * ccache must not store the result, and then repeats the command by itself. */
void uc_serve_build_tools(const struct uc_strings *words, struct uc_strings *line);

#endif
