/* Which group a function's name, or a piece of code, belongs to. */
#ifndef UCLANG_TOOLS_TUNE_GROUPS_H
#define UCLANG_TOOLS_TUNE_GROUPS_H

#include "policy/values.h"
#include "tools/tune/image.h"
#include "tools/tune/tuner.h"

/* "run" for "dsp::Fir<4>::run". Line tables know an inlined function by no more than this. */
struct uc_text uc_short_name(const char *name);

/* Whether the scope's code is written in the loop's function. */
bool uc_scope_holds(const struct uc_scope *scope, const struct uc_known_loop *loop);

/* Sets up the groups, once the loops have been dealt to them and the timing is chosen. */
void uc_form_groups(struct uc_tuner *tuner);

/* These return UC_NO_GROUP for what belongs to none. */
int uc_group_of_name(const struct uc_tuner *tuner, const char *name);
int uc_group_of_scope(const struct uc_tuner *tuner, const struct uc_scope *scope);
int uc_group_at(const struct uc_image *image, uint64_t address);

#endif
