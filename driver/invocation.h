/* What the arguments of one run of clang say of its inputs and outputs. */
#ifndef UCLANG_DRIVER_INVOCATION_H
#define UCLANG_DRIVER_INVOCATION_H

#include "common/support.h"
#include <stdbool.h>

/* The strings are borrowed, and NULL where not given. */
struct uc_invocation {
  const char *input;    /* The last. */
  const char *language; /* What -x says of it. */
  const char *output;
  bool only_preprocesses;      /* -E */
  bool preprocesses_apart;     /* In a job of its own, with no parser after it. */
  bool lists_dependencies;     /* In a depfile or on standard output. */
  bool only_checks;            /* -fsyntax-only */
  bool has_preprocessed_input; /* Preprocessed source, or IR. */
};

/* `words` are the arguments, with response files expanded. */
struct uc_invocation uc_read_invocation(const struct uc_strings *words);

#endif
