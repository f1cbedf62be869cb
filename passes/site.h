/* A loop as the user wrote it, with the settings in force for it. */
#ifndef UCLANG_PASSES_SITE_H
#define UCLANG_PASSES_SITE_H

#include "policy/settings.h"

/* All zero stands for a loop of which nothing is known and for which nothing is set. */
struct uc_site {
  unsigned id;          /* Tells the source loops of a module apart. 0 for a function's own site. */
  const char *function; /* The function it is written in, as a `function` selector would name it. */
  const char *position; /* As a `loop` selector would name it. */
  const char *file;
  unsigned line, column;
  unsigned version; /* Tells apart the copies that a function has for usual trip counts. */
  struct uc_settings settings;
};

#endif
