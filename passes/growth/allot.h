/* Shares out max_growth among the heuristic's changes to a module, before any is made. */
#ifndef UCLANG_PASSES_GROWTH_ALLOT_H
#define UCLANG_PASSES_GROWTH_ALLOT_H

#include "passes/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Hears of a site of the module. The lowest max_growth among them holds for all of it. */
void uc_note_growth_limit(struct uc_session *session, const struct uc_site *site);

/* Settles which of the session's claims are granted. The module is as the front end left it. */
void uc_allot_growth(struct uc_session *session, LLVMModuleRef module);

#ifdef __cplusplus
}
#endif
#endif
