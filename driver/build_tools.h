/* Tells when clang's preprocessor works for a build tool that has to learn of the policy. */
#ifndef UCLANG_DRIVER_BUILD_TOOLS_H
#define UCLANG_DRIVER_BUILD_TOOLS_H

#include "common/support.h"
#include <stdbool.h>

/* What the options say of preprocessing. All zero before the first. */
struct uc_preprocessing {
  bool only;         /* -E */
  bool separate;     /* It is a job of its own, with no parser after it. */
  bool dependencies; /* It lists the files that it reads. */
};

void uc_note_preprocessing(struct uc_preprocessing *preprocessing, const char *option);

/* Appends the arguments, if any, that wake the front-end plugin in such a job. */
void uc_add_preprocessor_hook(const struct uc_preprocessing *preprocessing,
                              struct uc_strings *line);

#endif
