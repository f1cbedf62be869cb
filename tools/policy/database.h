/* Learns the functions and loops of a build from its compile_commands.json. */
#ifndef UCLANG_TOOLS_POLICY_DATABASE_H
#define UCLANG_TOOLS_POLICY_DATABASE_H

#include "policy/policy.h"

/* Receives a function or loop, its file an absolute path. */
typedef void uc_place_visitor(void *context, const struct uc_place *place);

struct uc_survey {
  size_t parsed, failed; /* Compile commands. */
};

/* Parses the source of each compile command and visits its places. Writes none of the build's
 * files. Stops the program if the database is malformed. */
struct uc_survey uc_survey_database(const char *path, uc_place_visitor *visit, void *context);

#endif
