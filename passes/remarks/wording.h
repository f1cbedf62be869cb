/* Puts decisions into words. */
#ifndef UCLANG_PASSES_REMARKS_WORDING_H
#define UCLANG_PASSES_REMARKS_WORDING_H

#include "passes/remarks/decision.h"
#include <stdio.h>

void uc_write_decision(FILE *out, const struct uc_site *site, const struct uc_decision *decision);
/* Why the loop was not unrolled, or no further, and what would change that. */
void uc_write_reason(FILE *out, const struct uc_site *site, const struct uc_decision *decision);
/* The reason in the optimization record. */
const char *uc_reason_name(enum uc_reason reason);
/* Whether there is a remedy that a policy could hold. */
bool uc_has_remedy(const struct uc_decision *decision);
void uc_write_estimate(FILE *out, const struct uc_estimate *estimate);
/* As a policy file would have it, without the semicolon. */
void uc_write_setting(FILE *out, enum uc_key key, uint64_t value);
/* Where the key was set. */
void uc_write_origin(FILE *out, const struct uc_site *site, enum uc_key key);
/* The change to the source alone, as a noun phrase. */
void uc_write_change(FILE *out, const struct uc_decision *decision);

#endif
