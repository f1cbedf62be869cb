/* The command line of uclang-tune. */
#ifndef UCLANG_TOOLS_TUNE_OPTIONS_H
#define UCLANG_TOOLS_TUNE_OPTIONS_H

#include "tools/tune/core/tuner.h"

/* Exits after --help, --version or a mistake. */
struct uc_options uc_read_options(int argc, char **argv);

#endif
