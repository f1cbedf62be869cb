/* Reads the list of functions and loops that uclang writes under UCLANG_LIST_LOOPS. */
#ifndef UCLANG_TOOLS_COMMON_PLACES_H
#define UCLANG_TOOLS_COMMON_PLACES_H

#include "policy/policy.h"
#include <stdio.h>

/* Receives a function or loop, its file an absolute path. The place lasts only for the call. */
typedef void uc_place_visitor(void *context, const struct uc_place *place);

/* Returns false if it passed over a line that it could not read. */
bool uc_visit_places(FILE *list, uc_place_visitor *visit, void *context);

#endif
