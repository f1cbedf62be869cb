/* Follows the pragmas that hold for a stretch of source: file, push and pop, and GCC's. */
#ifndef UCLANG_POLICY_PRAGMA_SCOPES_H
#define UCLANG_POLICY_PRAGMA_SCOPES_H

#include "policy/pragma.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Those of one translation unit. */
struct uc_scopes;
/* What holds between one pragma and the next. NULL is what holds before the first. */
struct uc_scope;

struct uc_scopes *uc_scopes_new(void);
void uc_scopes_free(struct uc_scopes *scopes);

/* Takes the next pragma in source order, written in `file`, which is borrowed. Returns false for a
 * `pop` with no `push`. */
bool uc_scopes_add(struct uc_scopes *scopes, const struct uc_pragma *pragma, const char *file);

/* What holds after the last pragma added. */
const struct uc_scope *uc_scopes_current(const struct uc_scopes *scopes);

/* Lays on `settings` what holds in `scope` for code written in `file`. A `file` pragma holds for
 * its whole file, so add every pragma first. */
void uc_scopes_lay(const struct uc_scopes *scopes, const struct uc_scope *scope, const char *file,
                   struct uc_settings *settings);

#ifdef __cplusplus
}
#endif
#endif
