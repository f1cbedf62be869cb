/* Which group a function's name, or a piece of code, belongs to. */
#ifndef UCLANG_TOOLS_TUNE_CORE_GROUPS_H
#define UCLANG_TOOLS_TUNE_CORE_GROUPS_H

#include "tools/profile/image.h"
#include "tools/tune/core/tuner.h"

/* Sets up the groups, once the loops have been assigned to them and the timing is chosen. */
void uc_form_groups(struct uc_tuner *tuner);

/* These return UC_NO_GROUP for what belongs to none. */
int uc_group_of_name(const struct uc_tuner *tuner, const char *name);
int uc_group_of_scope(const struct uc_tuner *tuner, const struct uc_scope *scope);
int uc_group_at(const struct uc_image *image, uint64_t address);

#endif
