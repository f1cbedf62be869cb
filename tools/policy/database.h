/* Learns the functions and loops of a build from its compile_commands.json. */
#ifndef UCLANG_TOOLS_POLICY_DATABASE_H
#define UCLANG_TOOLS_POLICY_DATABASE_H

#include "tools/common/places.h"

struct uc_survey {
  size_t parsed, failed; /* Compile commands. */
};

/* Parses the source of each compile command and visits its places. Writes none of the build's
 * files. Stops the program if the database is malformed. */
struct uc_survey uc_survey_database(const char *path, uc_place_visitor *visit, void *context);

#endif
